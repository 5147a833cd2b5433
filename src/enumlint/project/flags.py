"""Compiler flags, reduced to those that affect parsing. All others are dropped unseen."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from enumlint.project.tree import Tree

STANDARD = re.compile(
    r"(?:c|gnu)(?:\+\+(?:98|03|0x|11|1y|14|1z|17|2a|20|2b|23|2c|26)|89|90|9x|99|1x|11|17|18|2x|23|2y)"
)
_HARMLESS = re.compile(
    r"-f(?:no-)?(?:ms-extensions|declspec|signed-char|unsigned-char|short-enums|short-wchar"
    r"|char8_t|exceptions|rtti|openmp|operator-names)|-m(?:32|64)|--target=[\w.-]+"
)
# Longer spellings first: a flag's value may be joined to it.
_TAKES_VALUE = {
    "--include-directory=": "include", "-include-pch": "skip", "-isysroot": "skip",
    "-idirafter": "include", "-isystem": "include", "-iquote": "include",
    "-include": "force", "-imacros": "force", "--std=": "std", "-std=": "std",
    "-target": "target", "-I": "include", "-D": "-D", "-U": "-U", "-x": "language",
    "-MF": "skip", "-MT": "skip", "-MQ": "skip", "-o": "skip",
}  # fmt: skip
_MSVC_TAKES_VALUE = {
    "-external:I": "include", "-imsvc": "include", "-std:": "std", "-FI": "force",
    "-I": "include", "-D": "-D", "-U": "-U",
}  # fmt: skip
_MSVC_LANGUAGES = {"-TP": "c++", "-TC": "c"}


class Flags(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    include_dirs: tuple[str, ...] = ()
    forced_includes: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    standard: str = ""
    language: str = ""

    def overridden_by(self, other: "Flags") -> "Flags":
        return Flags(
            other.include_dirs + self.include_dirs,
            self.forced_includes + other.forced_includes,
            self.arguments + other.arguments,
            other.standard or self.standard,
            other.language or self.language,
        )


def read_flags(
    arguments: Iterable[str], folder: Path, tree: Tree, *, msvc: bool = False
) -> tuple[Flags, list[str]]:
    """The flags that matter, with paths taken from `folder`; and the arguments left over."""
    takes_value = _MSVC_TAKES_VALUE if msvc else _TAKES_VALUE
    include_dirs, forced, dropped = [], [], []
    kept = ["-fms-extensions"] if msvc else []
    standard = language = ""
    remaining = (argument for argument in arguments if argument != "-Xclang")
    for argument in remaining:
        flag = "-" + argument[1:] if msvc and argument.startswith("/") else argument
        prefix = next((prefix for prefix in takes_value if flag.startswith(prefix)), "")
        if not prefix:
            if _HARMLESS.fullmatch(flag):
                kept.append(flag)
            elif msvc and flag in _MSVC_LANGUAGES:
                language = _MSVC_LANGUAGES[flag]
            else:
                dropped.append(argument)
            continue
        value = flag.removeprefix(prefix) or next(remaining, "")
        path = (value.replace("\\", "/") if msvc else value).removeprefix("=")
        match takes_value[prefix]:
            case "include":
                include_dirs.append(tree.name_of(os.path.join(folder, path)))
            case "force":
                beside = tree.find(tree.name_of(os.path.join(folder, path)))
                forced.append(f'"{beside or path}"')
            case "-D" | "-U" as action if value:
                kept.append(action + value)
            case "std" if STANDARD.fullmatch(value):
                standard = value
            case "language" if value.removesuffix("-header") in ("c", "c++", "cuda", "cu"):
                language = "c" if value.removesuffix("-header") == "c" else "c++"
            case "target" if _HARMLESS.fullmatch(f"--target={value}"):
                kept.append(f"--target={value}")
            case _:
                dropped.append(argument)
    return Flags(tuple(include_dirs), tuple(forced), tuple(kept), standard, language), dropped

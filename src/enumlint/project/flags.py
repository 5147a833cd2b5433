"""Compiler flags, reduced to those that affect parsing. All others are dropped unseen."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from enumlint.project.tree import Tree

STANDARD = re.compile(
    r"(?:c|gnu)(?:\+\+(?:98|03|0x|11|1y|14|1z|17|2a|20|2b|23|2c|26)|89|90|9x|99|1x|11|17|18|2x|23|2y)"
)
_HARMLESS = re.compile(
    r"-f(?:no-)?(?:ms-extensions|declspec|signed-char|unsigned-char|short-enums|short-wchar"
    r"|char8_t|exceptions|rtti|openmp|operator-names)|-m(?:32|64)|--target=\w[\w.-]*"
)
# Longer spellings first: a flag's value may be joined to it.
_TAKES_VALUE = {
    "--include-directory": "-I", "--include-path": "-I", "--system-include": "-isystem",
    "-include-pch": "skip", "-isysroot": "sysroot", "--sysroot": "sysroot",
    "-idirafter": "-idirafter", "-isystem": "-isystem", "-iquote": "-iquote",
    "--pre-include": "force", "--include": "force", "-include": "force", "-imacros": "force",
    "--define-macro": "-D", "--undefine-macro": "-U", "--std": "std", "-std=": "std",
    "-target": "target", "-I": "-I", "-D": "-D", "-U": "-U", "-x": "language",
    "-MF": "skip", "-MT": "skip", "-MQ": "skip", "-o": "skip",
}  # fmt: skip
_MSVC_TAKES_VALUE = {
    "-external:I": "-isystem", "-imsvc": "-isystem", "-std:": "std", "-FI": "force",
    "-I": "-I", "-D": "-D", "-U": "-U",
}  # fmt: skip
_SEARCH_ORDER = ("-iquote", "-I", "-isystem", "-idirafter")
QUOTED_ONLY = '"'  # before a folder that `#include <...>` does not search
_MSVC_LANGUAGES = {"-TP": "c++", "-TC": "c"}


class Flags(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    include_dirs: tuple[str, ...] = ()  # in the order of search
    forced_includes: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    standard: str = ""
    language: str = ""
    sysroot: str = ""

    def macros(self) -> dict[str, str | None]:
        """The value of each that -D gives, and None for each of -U."""
        given = (each.partition("=") for each in self.arguments if each.startswith(("-D", "-U")))
        return {
            flag[2:]: None if flag[1] == "U" else value if equals else "1"
            for flag, equals, value in given
        }

    def overridden_by(self, other: "Flags") -> "Flags":
        return Flags(
            other.include_dirs + self.include_dirs,
            self.forced_includes + other.forced_includes,
            self.arguments + other.arguments,
            other.standard or self.standard,
            other.language or self.language,
            other.sysroot or self.sysroot,
        )


def read_flags(
    arguments: Iterable[str], folder: Path, tree: Tree, *, msvc: bool = False
) -> tuple[Flags, list[str]]:
    """The flags that matter, with paths taken from `folder`; and the arguments left over."""
    folders: dict[str, list[str]] = {kind: [] for kind in _SEARCH_ORDER}
    forced, dropped = [], []
    kept = ["-fms-extensions"] if msvc else []
    standard = language = sysroot = ""
    for argument, action, value in _options(arguments, msvc):
        path = value.replace("\\", "/") if msvc else value
        match action:
            case "keep":
                kept.append(value)
            case "-iquote" | "-I" | "-isystem" | "-idirafter":
                folders[action].append(path)
            case "sysroot":
                sysroot = tree.name_of(os.path.join(folder, path))
            case "force":
                beside = tree.find(tree.name_of(os.path.join(folder, path)))
                forced.append(f'"{beside or path}"')
            case "-D" | "-U" if value:
                # cl takes NAME#VALUE for NAME=VALUE.
                kept.append(action + (re.sub(r"^(\w+)#", r"\1=", value) if msvc else value))
            case "std" if STANDARD.fullmatch(value):
                standard = value
            case "language" if value.removesuffix("-header") in ("c", "c++", "cuda", "cu", "hip"):
                language = "c" if value.removesuffix("-header") == "c" else "c++"
            case "target" if _HARMLESS.fullmatch(f"--target={value}"):
                kept.append(f"--target={value}")
            case _:
                dropped.append(argument)

    def located(kind: str, path: str) -> str:
        # A leading `=` stands for the sysroot.
        base = tree.root / sysroot if path[:1] == "=" and sysroot else None
        full = f"{base}/{path[1:]}" if base else folder / path.removeprefix("=")
        return (QUOTED_ONLY if kind == "-iquote" else "") + tree.name_of(full)

    include_dirs = tuple(located(kind, path) for kind, paths in folders.items() for path in paths)
    return Flags(include_dirs, tuple(forced), tuple(kept), standard, language, sysroot), dropped


def _options(arguments: Iterable[str], msvc: bool) -> Iterator[tuple[str, str, str]]:
    """Each argument, with what it asks for and its value."""
    takes_value = _MSVC_TAKES_VALUE if msvc else _TAKES_VALUE
    remaining = _unwrapped(arguments)
    for argument in remaining:
        flag = "-" + argument[1:] if msvc and argument.startswith("/") else argument
        if prefix := next((prefix for prefix in takes_value if flag.startswith(prefix)), ""):
            value = flag.removeprefix(prefix) or next(remaining, "")
            is_long = prefix.startswith("--") or prefix == "-isystem"
            yield argument, takes_value[prefix], value.removeprefix("=") if is_long else value
        elif _HARMLESS.fullmatch(flag):
            yield argument, "keep", flag
        else:
            yield argument, "language", _MSVC_LANGUAGES.get(flag, "") if msvc else ""


def _unwrapped(arguments: Iterable[str]) -> Iterator[str]:
    """Without the flags that only pass others on to some stage of the compiler."""
    remaining = iter(arguments)
    for argument in remaining:
        name, _, value = argument.partition("=")
        if argument.startswith("-Wp,"):
            yield from argument.split(",")[1:]
        elif name in ("-Xcompiler", "--compiler-options"):
            yield from (value or next(remaining, "")).strip('"').replace(",", " ").split()
        elif argument not in ("-Xclang", "-Xpreprocessor"):
            yield argument

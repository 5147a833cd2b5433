"""Assembles a unit in memory and gives it to clang."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from clang.cindex import TranslationUnit

from enumlint.project.flags import Flags
from enumlint.semantics import libclang, rendering
from enumlint.semantics.needs import needed_declarations
from enumlint.semantics.rendering import Rewrite, cuts, fences, memory_path, render_code
from enumlint.semantics.unit import Unit
from enumlint.syntax.decorations import DEVICE_QUALIFIERS, decorations, real_names
from enumlint.syntax.lexer import split_words
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source

_MAIN = f"{rendering.FOLDER}/main"
_ARGUMENTS = (
    "-nostdinc",
    "-isystem",  # also keeps the wheel from adding its own libc++
    rendering.FOLDER,
    "-ferror-limit=0",
    "-fno-spell-checking",  # typo correction must never swap one enumerator for another
    "-fdeclspec",
    "-fno-delayed-template-parsing",
    "-Wno-everything",
    "-W#pragma-messages",
    "-Wc++11-narrowing",  # an enumerator that is too large for the type that clang guessed
    "-Wexcess-initializers",
    "-Ulinux",  # only GNU modes take these names
    "-Uunix",
    "-Ui386",
)
_CPP_ARGUMENTS = ("-Xclang", "-fno-access-control")
_USES_STD = re.compile(r"using\s+namespace\s+(?:::)?std\s*;")
_CLOSES_ONCE = b"\n#ifndef ENUMLINT_CLOSED_%d\n#define ENUMLINT_CLOSED_%d\n};\n#endif\n"
_DEFAULT_STANDARDS = {"c": "gnu23", "c++": "gnu++23"}


class Parsed(NamedTuple):
    tree: TranslationUnit
    texts: dict[str, bytes]  # what clang was given, by path in memory


def preprocess(unit: Unit, extra_lines: Iterable[tuple[int, str]], preamble: str) -> list[str]:
    """Clang's messages on the preprocessor lines alone, with `extra_lines` among the target's."""
    texts = {each.name: unit.memory.macros_text(each, includes) for each, includes in unit.headers}
    texts[unit.job.path] = rendering.render_macros(unit.target, unit.target_includes, extra_lines)
    files = _in_memory(unit, texts, preamble.encode())
    return libclang.messages(_MAIN, files, _arguments(unit.job.flags))


@cache
def predefined(name: str, flags: Flags) -> str | None:
    """What clang itself, with these flags, makes of a macro, or of `__has_builtin(x)`."""
    if not name.startswith("_") and name.encode() not in _own_header("limits.h"):
        return None
    text = f"""
#define QUOTE(...) #__VA_ARGS__
#define EXPAND(...) QUOTE(__VA_ARGS__)
#{"if" if "(" in name else "ifdef"} {name}
#pragma message("=1")
#pragma message("=" EXPAND({name}))
#endif
"""
    files = {_MAIN: _own_header("limits.h") + rendering.to_bytes(text)}
    messages = libclang.messages(_MAIN, files, _arguments(flags))
    values = [each[1:] for each in messages if each.startswith("=")]
    return values[-1] if values else None


def parse(
    unit: Unit,
    whole: set[Declaration],
    names: set[str],
    homes: Collection[str],
    rewrites: list[Rewrite],
) -> Parsed:
    """Keeps the target's `whole` declarations, all that `names` need, and the types of `homes`."""
    target = unit.target
    if unit.job.plain:
        texts = {each.name: render_code(each, found, fences(each)) for each, found in unit.headers}
        rewrites = [*rewrites, *fences(target)]
    else:
        needed = needed_declarations(unit, names, homes)
        sliced = unit.memory.sliced_text
        texts = {one.name: sliced(one, found, needed[one.outline]) for one, found in unit.headers}
        rewrites = [*rewrites, *cuts(target, needed[target.outline], whole)]
    texts[target.name] = render_code(target, unit.target_includes, rewrites)
    definitions, absent = _decorations(unit)
    files = _in_memory(unit, texts, _prelude(unit) + definitions, absent)
    tree = libclang.parse(_MAIN, files, arguments := _arguments(unit.job.flags))
    # Recovering from an error, clang may swallow a brace. Left open, that scope would
    # take in all the files that follow.
    unclosed = list(libclang.files_left_open(tree))
    for number, path in enumerate(filter(unit.sources_by_memory_path.__contains__, unclosed)):
        files[path] += _CLOSES_ONCE % (number, number)
    return Parsed(libclang.parse(_MAIN, files, arguments) if unclosed else tree, files)


def _prelude(unit: Unit) -> bytes:
    if unit.job.flags.language != "c++":
        return _own_header("prelude.h")
    # `using namespace std` must not make an enumerator clash with a header that is not included.
    clashes = set[str]()
    if any(source.derived(_uses_std) for source in unit.sources):
        clashes = clashes.union(*(source.derived(_clashes_with_prelude) for source in unit.sources))
    hide = "".join(f"#define {name} enumlint_{name}\n" for name in sorted(clashes))
    restore = "".join(f"#undef {name}\n" for name in sorted(clashes))
    after = restore + unit.memory.dialect.prelude
    return hide.encode() + _own_header("prelude.h") + after.encode()


def _uses_std(source: Source) -> bool:
    return bool(_USES_STD.search(source.code))


def _clashes_with_prelude(source: Source) -> set[str]:
    enums = (each for each in source.outline.declarations if each.is_enum)
    text = " ".join(source.text_of(each) for each in enums)
    return _prelude_templates().intersection(split_words(text))


@cache
def _prelude_templates() -> set[str]:
    prelude = _own_header("prelude.h").decode()
    declared = re.findall(r"(?:OPAQUE\(|HOLDER\(|SEQUENCE\(|MAP\(|struct |&& )(\w+)", prelude)
    return set(declared) - {"name", "t", "u"}


def _decorations(unit: Unit) -> tuple[bytes, bytes]:
    """Empty definitions: for the start of the unit, and for the place of an absent header.

    A real definition overrides them. One that an #if tests cannot come first, since it would
    change which branch is live.
    """
    found = dict(DEVICE_QUALIFIERS)
    for source in unit.sources:
        found |= source.derived(decorations)
    real = set().union(*(source.derived(real_names) & found.keys() for source in unit.sources))
    found = {name: found[name] for name in found if name not in real}
    tested = set().union(*(source.tested_names & found.keys() for source in unit.sources))
    first, late = [], []
    for name, takes_arguments in found.items():
        parameters = "(...)" if takes_arguments else ""
        definition = f"#ifndef {name}\n#define {name}{parameters}\n#endif\n"
        if name not in tested:
            first.append(definition)
        elif name in unit.macros and not unit.macros[name].is_structural:
            late.append(definition)
    return rendering.to_bytes("".join(first)), rendering.to_bytes("".join(late))


def _in_memory(
    unit: Unit, texts: dict[str, bytes], preamble: bytes, absent: bytes = b""
) -> dict[str, bytes]:
    job = unit.job
    files = {memory_path(name): text for name, text in texts.items()}
    files[rendering.ABSENT_HEADER] = absent
    first = [*unit.project.forced_includes(job.flags), job.start]
    includes = "".join(f'#include "{memory_path(name)}"\n' for name in first)
    files[_MAIN] = _own_header("limits.h") + preamble + rendering.to_bytes(includes)
    return files


def _arguments(flags: Flags) -> list[str]:
    is_cpp = flags.language == "c++"
    fits = flags.standard and ("++" in flags.standard) == is_cpp
    return [
        f"-x{flags.language}",
        f"-std={flags.standard if fits else _DEFAULT_STANDARDS[flags.language]}",
        *_ARGUMENTS,
        *(_CPP_ARGUMENTS if is_cpp else ()),
        *flags.arguments,
    ]


@cache
def _own_header(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()

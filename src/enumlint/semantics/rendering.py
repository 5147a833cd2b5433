"""The text that clang is given for a file.

Every #include is rewritten to name a file in memory, so clang never opens the disk. Line numbers
are kept.
"""

import hashlib
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from enumlint.project.graph import Includes
from enumlint.project.includes import is_standard
from enumlint.syntax.dependencies import Dependencies, skippable_bodies
from enumlint.syntax.lexer import FOLD
from enumlint.syntax.outline import Declaration
from enumlint.syntax.preprocessor import (
    CONDITIONALS,
    INCLUDES,
    PreprocessorLine,
    with_includes_probed,
)
from enumlint.syntax.source import Source

FOLDER = os.path.abspath("/enumlint-memory").replace(os.sep, "/")
ABSENT_HEADER = f"{FOLDER}/absent.h"  # stands for every header that was not found
ABSENT_MEMBERS = "enumlint_absent_members"

_CONTINUES = re.compile(r"\s*(?:[,;)]|(?:else|catch|while)\b)")
_NEEDED_PRAGMA = re.compile(r"once\b|(?:push|pop)_macro\b")


class Rewrite(NamedTuple):
    """Replaces a stretch of code. The preprocessor lines within it stay."""

    start: int
    end: int
    text: str = ""


@cache
def memory_path(name: str) -> str:
    return f"{FOLDER}/{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}.h"


def to_bytes(text: str) -> bytes:
    return text.replace(FOLD, "\\\n").encode("utf-8", "replace")


def has_include(includes: Includes, header: str) -> bool:
    return bool(includes.get(header)) or is_standard(header)


def render_line(source: Source, line: PreprocessorLine, includes: Includes) -> str:
    keyword, argument = line.keyword, line.argument
    if keyword in INCLUDES:
        found = includes.get(source.headers[line.start])
        if found:
            return f'#{"import" if keyword == "import" else "include"} "{memory_path(found)}"'
        return "" if is_standard(source.headers[line.start]) else f'#include "{ABSENT_HEADER}"'
    if keyword in CONDITIONALS:
        argument = with_includes_probed(argument, partial(has_include, includes))
    elif keyword == "pragma":
        if not _NEEDED_PRAGMA.match(argument):
            return ""
    elif keyword not in ("define", "undef"):
        return ""
    return f"#{keyword} {argument}"


def render_macros(
    source: Source, includes: Includes, extra_lines: Iterable[tuple[int, str]] = ()
) -> bytes:
    """Only the preprocessor lines, with `extra_lines` among them by offset."""
    lines = [(one.start, render_line(source, one, includes)) for one in source.preprocessor_lines]
    return to_bytes("".join(f"{line}\n" for _, line in sorted([*lines, *extra_lines]) if line))


def render_code(source: Source, includes: Includes, rewrites: Iterable[Rewrite]) -> bytes:
    code, pieces, position, dropped_until = source.code, list[str](), 0, 0
    changes: list[Rewrite | PreprocessorLine] = [*rewrites, *source.preprocessor_lines]
    for change in (*sorted(changes, key=lambda change: change[:2]), Rewrite(len(code), len(code))):
        kept_from = min(max(position, dropped_until), change.start)
        pieces += _blank(code[position:kept_from]), code[kept_from : change.start]
        position = max(position, change.start)
        if isinstance(change, Rewrite):
            pieces.append(change.text)
            dropped_until = max(dropped_until, change.end)
        else:
            rendered = _absence(source, change, includes) or render_line(source, change, includes)
            lost = code.count(FOLD, change.start, change.end) - rendered.count(FOLD)
            pieces.append(rendered + FOLD * lost)
            position = change.end
    return to_bytes("".join(pieces))


def fence(source: Source, declaration: Declaration) -> list[Rewrite]:
    """A semicolon after a function: clang recovers from an error by skipping to the next one."""
    if declaration.is_function and not _CONTINUES.match(source.outline.bare, declaration.end):
        return [Rewrite(declaration.end, declaration.end, ";")]
    return []


def _blank(text: str) -> str:
    """White space that leaves what follows at the same line and column."""
    last_break = max(text.rfind("\n"), text.rfind(FOLD))
    return "\n" * (text.count("\n") + text.count(FOLD)) + " " * (len(text) - last_break - 1)


def _absence(source: Source, line: PreprocessorLine, includes: Includes) -> str:
    """An enumerator that marks a missing #include within an enum."""
    is_absent = line.keyword in INCLUDES and not includes.get(source.headers[line.start])
    if not is_absent or not (around := source.declaration_at(line.start)).is_enum:
        return ""
    if any(start <= line.start < end for start, end in around.bodies):
        return f"{ABSENT_MEMBERS}_{line.start},"
    return ""


def cuts(
    source: Source, needed: set[Declaration], whole: Iterable[Declaration] = ()
) -> list[Rewrite]:
    """The rewrites that slice a file, leaving all within the `whole` declarations as it is."""
    rewrites: list[Rewrite] = []
    spans, dropped = sorted(each[:2] for each in whole), list[Declaration]()
    for declaration, is_kept in _parts(source.dependencies, needed):
        start, end = declaration[:2]
        nearest = bisect_right(spans, (start, len(source.code))) - 1
        if nearest >= 0 and end <= spans[nearest][1]:
            continue
        if is_kept:
            rewrites += (Rewrite(*body) for body in skippable_bodies(source.outline, declaration))
            rewrites += fence(source, declaration)
        elif dropped and dropped[-1].end == start:
            dropped[-1] = declaration._replace(start=dropped[-1].start)
        else:
            dropped.append(declaration)
    return [*rewrites, *(rewrite for run in dropped for rewrite in _cut(source, run))]


def _cut(source: Source, run: Declaration) -> list[Rewrite]:
    """Leaves a semicolon: after an earlier error, clang would otherwise skip what is kept."""
    if source.outline.bare[run.end - 1] == ";":
        return [Rewrite(run.start, run.end - 1)]
    return [Rewrite(run.start, run.end), *fence(source, run)]


def _parts(scope: Dependencies, needed: set[Declaration]) -> Iterator[tuple[Declaration, bool]]:
    for declaration in scope.declarations:
        if declaration not in needed:
            yield declaration, declaration not in scope.optional
        elif declaration in scope.classes:
            yield from _parts(scope.within(declaration), needed)
        else:
            yield declaration, True


def fences(source: Source) -> list[Rewrite]:
    """The only rewrites that a file gets when nothing is to be cut."""
    return [rewrite for each in source.outline.declarations for rewrite in fence(source, each)]

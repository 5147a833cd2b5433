"""The declarations of a file that are worth reading, as tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from enumlint.model import limits
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.outline import Declaration
from enumlint.syntax.tokens import Stream

_NUMBERS = re.compile(r"(?:[\s,{}+-]++|\.?\d[\w.]*+|'[^']{1,4}')*+")
_BOUND = re.compile(r"\[[^\]]*|(?<=array)\s*<.*>", re.DOTALL)


class Chunk(NamedTuple):
    declaration: Declaration
    stream: Stream


def written_chunks(
    unit: Unit,
    triggers: Collection[Callable[[str], bool]],
    openers: Collection[str] = (),
    chosen: Collection[Declaration] = (),
) -> Iterator[Chunk]:
    """The target's declarations as written. Each of `openers` is a macro that opens a site."""
    source, wants_all = unit.target, wants_everything(unit)
    if not (wants_all or triggers or chosen):
        return
    for declaration in _within_reach(unit, _whole_declarations(unit, openers)):
        text = source.code[declaration.start : declaration.end]
        is_wanted = wants_all or declaration in chosen or any(test(text) for test in triggers)
        if is_wanted and not _is_plain_data(unit, declaration):
            stream = source.stream_of(declaration)
            if len(stream):
                yield Chunk(declaration, stream)


def _within_reach(unit: Unit, declarations: Iterable[Declaration]) -> Iterator[Declaration]:
    source, margins, lines = unit.target, unit.job.margins, unit.job.lines
    if margins is None and not lines:
        yield from declarations
        return
    bottom = unit.target_text.count("\n") + 1 - margins.bottom if margins else 0
    for each in declarations:
        first = source.locate(source.outline.first_offset(each)).line
        last = source.locate(each.end).line
        is_held = bisect_left(lines, first) < bisect_right(lines, last)
        if is_held or (margins and last > margins.top and first <= bottom):
            yield each


def _is_plain_data(unit: Unit, declaration: Declaration) -> bool:
    """A long run of numbers is an image or a font, unless an enumerator gives its length."""
    code, (start, end) = unit.target.code, declaration.bodies[0] if declaration.bodies else (0, 0)
    if end - start <= limits.PLAIN_NUMBERS:
        return False
    names = IDENTIFIER.findall(" ".join(_BOUND.findall(code, declaration.start, start)))
    return (
        code.count(",", start, end) > (limits.NAMED_NUMBERS if names else limits.PLAIN_NUMBERS)
        and bool(_NUMBERS.fullmatch(code, start, end))
        and unit.member_words.isdisjoint(names)
    )


def _whole_declarations(unit: Unit, openers: Collection[str]) -> Iterator[Declaration]:
    """What the outline took for several, between two macros that hold the braces, is one."""
    outline, depth = unit.target.outline, 0
    if not openers:
        yield from outline.declarations
        return
    pending: list[Declaration] = []
    for declaration in outline.declarations:
        pending.append(declaration)
        for word in IDENTIFIER.findall(outline.bare, declaration.start, declaration.end):
            if word in openers or (depth > 0 and word in unit.macros):
                depth += unit.macros[word].opens
        if depth <= 0 or declaration.bodies:
            yield pending[0]._replace(end=declaration.end)
            pending, depth = [], 0
    yield from pending


def wants_everything(unit: Unit) -> bool:
    return unit.job.plain or bool(unit.directives)


def expanded_chunks(chunks: list[Chunk], expansion: Expansion) -> Iterator[Chunk]:
    for chunk in chunks:
        tokens = expansion.expand(chunk.stream)
        if tokens == chunk.stream.tokens:
            yield chunk
        elif tokens:
            yield Chunk(chunk.declaration, Stream.of_tokens(tokens))

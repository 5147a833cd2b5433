"""Hands the tiling reader its tokens, with clang to expand macros and evaluate constants."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from enumlint.model.locations import Location
from enumlint.reading.chunks import Chunk
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.questions import Questions
from enumlint.semantics.unit import Unit
from enumlint.shapes.tiling import reader
from enumlint.shapes.tiling.model import TilingSite
from enumlint.shapes.tiling.values import Reading
from enumlint.syntax.tokens import Stream

_TILING_MACRO = re.compile(r"ASCENDC_TPL_|GET_TPL_TILING_KEY\b")
_Evaluate = Callable[[Chunk, str, int], int | None]


def read_tiling(unit: Unit, written: list[Chunk], expanded: list[Chunk]) -> list[TilingSite]:
    chunks = [chunk for chunk in expanded if any(map(_TILING_MACRO.match, chunk.stream.places))]
    if not chunks:
        return []
    names = _constant_names(unit, written, chunks)
    questions = Questions(unit)

    def read(evaluate: _Evaluate) -> list[TilingSite]:
        return reader.read([_reading(unit, each, names[each.stream], evaluate) for each in chunks])

    def note(chunk: Chunk, expression: str, at: int) -> None:
        questions.ask(chunk.declaration, chunk.stream, at, [expression])

    # Most keys are plain numbers. Only where the first reading meets more is clang asked.
    sites = read(note)
    if not questions:
        return sites
    return read(lambda chunk, expression, at: questions.answer(chunk.stream, at, expression).value)


def _reading(unit: Unit, chunk: Chunk, names: list[str], evaluate: _Evaluate) -> Reading:
    def locate(index: int) -> Location:
        return unit.target.locate(chunk.stream.tokens[index].at)

    return Reading(chunk.stream, names, locate, partial(evaluate, chunk))


def _constant_names(
    unit: Unit, written: list[Chunk], chunks: list[Chunk]
) -> dict[Stream, list[str]]:
    """Expanding again, with the constants left alone, shows which name each number had."""
    tokens = {chunk.declaration: chunk.stream for chunk in written}
    unexpanded = Expansion(unit, [tokens[each.declaration] for each in chunks], keep_constants=True)
    names = {}
    for chunk in chunks:
        stream = chunk.stream
        named = [token.text for token in unexpanded.expand(tokens[chunk.declaration])]
        named = named if len(named) == len(stream) else stream.text
        alone = Counter(token.start for token in stream.tokens)
        names[stream] = [
            # A macro that makes just this token names it best, even if it only aliases another.
            token.macro if alone[token.start] == 1 else "" if name == token.text else name
            for token, name in zip(stream.tokens, named, strict=False)
        ]
    return names

"""Whether a table's size is stated away from its initialiser, so that it cannot simply grow."""

import re

from enumlint.model.groups import grouped
from enumlint.model.names import unqualified
from enumlint.reading.listing import Candidate
from enumlint.syntax.declarations import variable_of
from enumlint.syntax.lexer import split_words
from enumlint.syntax.source import Source

_STATIC_ASSERTION = re.compile(r"tatic_assert\s*\([^;]*")
_CONSTANT = re.compile(r"(?:define[ \t]+|const\w*\s[\w: ]*?)\b(\w+)\s*=?\s*\(?\b(\d+)\b")
_BOUND = re.compile(r"(?:<|!=|,|\+)\s*+(?:(\d+)[uUlL]*\b|(\w+))|=\s*+(\d+)\s*(?=[;,)])")
_SUBSCRIPT = re.compile(r"\b(\w++)\s*\[\s*([A-Za-z_]\w*)\s*\]")
_NEARBY = 2000  # characters
_SIZED_FIELD = re.compile(r"\[\s*[^\]\s]|\barray\s*<")


def has_size_elsewhere(candidate: Candidate, name: str, count: int) -> bool:
    """In a declaration without the initialiser, a static assertion, or the code that reads it."""
    code, end = candidate.unit.target.code, candidate.source_span[1]
    if not name.isidentifier():
        return False
    if name in split_words(" ".join(_STATIC_ASSERTION.findall(code, end, end + _NEARBY))):
        return True
    if _is_counted_by_hand(candidate, name, count) or _has_a_parallel(candidate.unit.target, name):
        return True
    if candidate.stream.body_around(candidate.listing.first):
        return False
    declared = re.compile(rf"\b{name}\s*\[\s*[^\]\s]")
    return any(
        declared.search(source.outline.bare, each.start, each.end)
        for source in candidate.unit.sources
        for each in source.declarations_of(name)
        if not each.bodies
    )


def _is_counted_by_hand(candidate: Candidate, name: str, count: int) -> bool:
    """As in `i < 4`, `search(rows, 4)`, or either with a constant for the number."""
    source, (start, end) = candidate.unit.target, candidate.source_span
    spellings = {str(count), *source.derived(_constants).get(str(count), ())}
    is_local = candidate.stream.body_around(candidate.listing.first)
    return any(
        number in spellings or constant in spellings or last == str(count - 1)
        for each in ([candidate.declaration] if is_local else source.users_of(name))
        for span in ((each.start, min(each.end, start)), (max(each.start, end), each.end))
        for number, constant, last in _BOUND.findall(source.code, *span)
    )


def _has_a_parallel(source: Source, name: str) -> bool:
    """Another array of the file is read with the same index, and so has a slot for each row."""
    for user in source.users_of(name):
        subscripts = _SUBSCRIPT.findall(source.code, user.start, user.end)
        own = {index for array, index in subscripts if array == name}
        others = {array for array, index in subscripts if index in own} - {name}
        if any(map(source.declarations_of, others)):
            return True
    return False


def _constants(source: Source) -> dict[str, list[str]]:
    """Their names, by their number."""
    return grouped((number, name) for name, number in _CONSTANT.findall(source.code))


def is_a_sized_field(candidate: Candidate) -> bool:
    """Whether it initialises part of a struct that has an array among its fields."""
    stream, opener = candidate.stream, candidate.listing.extent.start
    if stream.is_outermost(opener):
        return False
    head = range(variable_of(stream, opener).first, opener)
    types = set(stream.texts(head))
    return any(
        _SIZED_FIELD.search(source.outline.bare, each.start, each.end)
        for source in candidate.unit.sources
        for each in source.outline.declarations
        if not each.bodies and each.owner and unqualified(each.owner) in types
    )

"""Finds arrays and their slots."""

from collections.abc import Iterator
from dataclasses import replace

from enumlint.model.sites import NULL_SLOT, Reach
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row
from enumlint.shapes.array.indexes import index_at, indexes
from enumlint.shapes.array.tying import ArrayListing
from enumlint.shapes.array.types import bound_in, is_sequence, size_in
from enumlint.syntax import expressions
from enumlint.syntax.declarations import (
    Variable,
    function_name,
    is_a_later_row,
    return_type,
    variable_of,
)
from enumlint.syntax.expressions import is_designator
from enumlint.syntax.lexer import string_body
from enumlint.syntax.tokens import Stream

_CONSTANT = frozenset({"const", "constexpr", "static"})
_WIDEST_RECORD = 16
_SPECIFIERS = _CONSTANT | {"inline", "extern", "constinit"}


def find(stream: Stream) -> Iterator[Listing]:
    for opener in stream.find("{"):
        parent = stream.parent[opener]
        is_outermost = (parent < 0 or parent in stream.blocks) and not is_a_later_row(
            stream, opener
        )
        is_argument = (
            stream.text[opener - 1] == "("
            and "to_array" in stream.text[max(0, opener - 8) : opener]
        )
        if opener not in stream.blocks and (is_outermost or is_argument):
            yield from _read(stream, opener)


def _read(stream: Stream, opener: int) -> Iterator[Listing]:
    if "," not in stream.texts(stream.inside(opener)):
        return
    variable = variable_of(stream, opener)
    head = stream.texts(range(variable.first, opener))
    is_returned = stream.text[opener - 1] == "return"
    declared = return_type(stream, opener) if is_returned else variable.type
    if "auto" in stream.texts(declared):
        declared = range(declared.stop + 2, opener)  # `auto name = std::array{...}`
    alias = ""
    is_literal = (
        stream.text[opener - 2 : opener] == ["]", ")"] and stream.text[stream.after(opener)] == "["
    )
    if variable.bound is None and not is_literal:
        if not is_sequence(stream, declared) and not (alias := _alias(stream, declared)):
            return
        if stream.text[opener + 1] == "{" and len(stream.split(stream.inside(opener))) == 1:
            opener += 1  # std::array's second pair of braces
    elements = stream.split(stream.inside(opener))
    if len(elements) < 2 or any(
        stream.text[each.start] == "." or is_designator(stream, each.start) for each in elements
    ):
        return
    is_constant = not _CONSTANT.isdisjoint([*head, *stream.texts(declared)])
    yield from _inner_arrays(stream, variable, elements)
    rows = _slots(stream, _with_braces_restored(stream, variable, elements), is_constant)
    if not rows:
        return
    if is_literal:
        index = index_at(stream, stream.inside(stream.after(opener)), opener, None)
        yield replace(_listing(stream, opener, rows), indexes=[index] if index else [])
        return
    is_local = bool(function_name(stream, opener))
    scope = range(opener, stream.partner.get(stream.parent[variable.first], len(stream)))
    reach: Reach = "includers" if "static" in head else "program"
    yield replace(
        _listing(stream, opener, rows),
        name=variable.name,
        first=variable.first,
        alias=alias,
        bound=size_in(stream, declared)
        if variable.bound is None
        else bound_in(stream, variable.bound),
        indexes=list(indexes(stream, variable.name, scope)) if is_local else [],
        reach="function" if is_local else reach,
    )


def _listing(stream: Stream, opener: int, rows: list[Row]) -> ArrayListing:
    extent = range(opener, stream.after(opener))
    return ArrayListing(
        name="", first=opener, head_last=opener, extent=extent, anchor=opener, rows=rows
    )


def _slots(stream: Stream, elements: list[range], is_constant: bool) -> list[Row]:
    """Nothing for a variable's starting numbers, or a fill such as {0, 0}."""
    rows = [_slot(stream, element) for element in elements]
    has_strings = sum(row.text is not None for row in rows) * 2 >= len(rows)
    is_fill = len({stream.spell(element) for element in elements}) <= 1
    return rows if (has_strings or is_constant) and not is_fill else []


def _inner_arrays(stream: Stream, variable: Variable, elements: list[range]) -> Iterator[Listing]:
    """The rows of `names[2][COUNT]`. Rows of numbers often end early, so only strings count."""
    second = variable.bound.stop + 1 if variable.bound is not None else 0
    if (
        not second
        or stream.text[second] != "["
        or not (bound := bound_in(stream, stream.inside(second)))
    ):
        return
    for number, element in enumerate(elements):
        if stream.text[element.start] == "{" and (
            rows := _slots(stream, stream.split(stream.inside(element.start)), is_constant=False)
        ):
            yield replace(
                _listing(stream, element.start, rows),
                name=f"{variable.name}[{number}]",
                bound=bound,
            )


def _alias(stream: Stream, declared: range) -> str:
    """The name of a type that may stand for an array."""
    written = [word for word in stream.texts(declared) if word not in _SPECIFIERS]
    if "<" in written and written[-1] in (">", ">>") and written[0] != "std":
        written = written[: written.index("<")]
    is_name = all(word == "::" for word in written[1::2]) and len(written) % 2 == 1
    return written[-1] if is_name and written[-1].isidentifier() else ""


def _with_braces_restored(stream: Stream, variable: Variable, elements: list[range]) -> list[range]:
    """C lets each record's braces be left out. Nothing, where their width cannot be told."""
    if any(stream.text[element[-1]] in ("}", ")") for element in elements):
        return elements
    declared = stream.texts(variable.type)
    has_rows = variable.bound is not None and stream.text[variable.bound.stop + 1] == "["
    if "*" in declared[-2:] or "char" in declared[-2:]:
        return elements
    is_string = ['"' in stream.text[element.start] for element in elements]
    width = next(
        (
            width
            for width in range(2, min(_WIDEST_RECORD, len(elements) // 2) + 1)
            if len(set(is_string[:width])) == 2 and is_string[width:] == is_string[:-width]
        ),
        0,
    )
    if not width and "}" in declared:
        width = declared.count(";") + declared.count(",")
    if not width:
        return [] if has_rows or "struct" in declared else elements
    return [
        range(elements[at].start, elements[min(at + width, len(elements)) - 1].stop)
        for at in range(0, len(elements), width)
    ]


def _slot(stream: Stream, element: range) -> Row:
    if stream.spell(expressions.core(stream, element)) in expressions.NULLS:
        return Row(element, result=NULL_SLOT)
    strings = expressions.strings_in(stream, element)
    is_joined = len(element) > 1 and all(
        string_body(word) is not None and not stream.tokens[at].macro
        for at, word in zip(element, stream.texts(element), strict=True)
    )
    return Row(
        element,
        text=strings[0] if strings else None,
        texts=tuple(strings),
        result=expressions.constant_in(stream, element),
        is_joined=is_joined,
    )

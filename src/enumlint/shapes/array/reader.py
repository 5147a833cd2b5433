"""Finds arrays and their slots."""

from collections.abc import Iterator

from enumlint.model.sites import NULL_SLOT, Reach
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row
from enumlint.shapes.array.indexes import index_at, indexes
from enumlint.shapes.array.tying import CONSTANT, ArrayListing, bound_in, is_sequence, size_in
from enumlint.syntax.declarations import (
    Variable,
    function_name,
    is_a_later_row,
    return_type,
    variable_of,
)
from enumlint.syntax.expressions import NULL_POINTERS, constant_in, core, is_designator, strings_in
from enumlint.syntax.lexer import string_body
from enumlint.syntax.tokens import Stream

_WIDEST_RECORD = 16
_SPECIFIERS = CONSTANT | {"inline", "extern", "constinit"}


def find(stream: Stream) -> Iterator[Listing]:
    for opener in stream.find("{"):
        is_outermost = stream.is_outermost(opener) and not is_a_later_row(stream, opener)
        before = stream.text[max(0, opener - 8) : opener]
        is_argument = stream.text[opener - 1] == "(" and "to_array" in before
        if opener not in stream.blocks and (is_outermost or is_argument):
            yield from _read(stream, opener)


def _read(stream: Stream, opener: int) -> Iterator[Listing]:
    if "," not in stream.texts(stream.inside(opener)):
        return
    text, variable = stream.text, variable_of(stream, opener)
    head = stream.texts(range(variable.first, opener))
    is_returned = stream.text[opener - 1] == "return"
    declared = return_type(stream, opener) if is_returned else variable.type
    if "auto" in stream.texts(declared):
        declared = range(declared.stop + 2, opener)  # `auto name = std::array{...}`
    alias = ""
    is_literal = text[opener - 2 : opener] == ["]", ")"] and text[stream.after(opener)] == "["
    if variable.bound is None and not is_literal:
        if not is_sequence(stream, declared) and not (alias := _alias(stream, declared)):
            return
        if stream.text[opener + 1] == "{" and len(stream.arguments(opener)) == 1:
            opener += 1  # std::array's second pair of braces
    elements = stream.arguments(opener)
    has_keys = any(text[one.start] == "." or is_designator(stream, one.start) for one in elements)
    if len(elements) < 2 or has_keys:
        return
    is_constant = not CONSTANT.isdisjoint([*head, *stream.texts(declared)])
    yield from _inner_arrays(stream, variable, elements)
    slots = _with_braces_restored(stream, variable, elements)
    rows = _slots(stream, slots, is_constant)
    # In `const struct {...} table[]`, the declaration's tokens begin after the struct.
    may_follow_struct = text[0] in (variable.name, "__attribute__") and text[opener + 1] == "{"
    lacks_specifiers = may_follow_struct and not rows
    rows = _slots(stream, slots, is_constant=True) if lacks_specifiers else rows
    if not rows:
        return
    if is_literal:
        index = index_at(stream, stream.inside(stream.after(opener)), opener, None)
        yield ArrayListing(extent=stream.group(opener), rows=rows, indexes=[index] if index else [])
        return
    is_local, bound = bool(function_name(stream, opener)), variable.bound
    scope = range(opener, stream.rest(variable.first).stop)
    reach: Reach = "includers" if "static" in head else "program"
    yield ArrayListing(
        extent=stream.group(opener),
        rows=rows,
        name=variable.name,
        first=variable.first,
        alias=alias,
        lacks_specifiers=lacks_specifiers,
        bound=size_in(stream, declared) if bound is None else bound_in(stream, bound),
        indexes=list(indexes(stream, variable.name, scope)) if is_local else [],
        reach="function" if is_local else reach,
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
    bound = bound_in(stream, stream.inside(second)) if second and stream.text[second] == "[" else ""
    for number, element in enumerate(elements if bound else ()):
        slots = stream.arguments(element.start) if stream.text[element.start] == "{" else []
        if rows := _slots(stream, slots, is_constant=False):
            name, extent = f"{variable.name}[{number}]", stream.group(element.start)
            yield ArrayListing(name=name, extent=extent, rows=rows, bound=bound)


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
    widths = range(2, min(_WIDEST_RECORD, len(elements) // 2) + 1)
    mixed = (each for each in widths if len(set(is_string[:each])) == 2)
    width = next((each for each in mixed if is_string[each:] == is_string[:-each]), 0)
    if not width and "}" in declared:
        width = declared.count(";") + declared.count(",")
    if not width:
        return [] if has_rows or "struct" in declared else elements
    return [
        range(elements[at].start, elements[min(at + width, len(elements)) - 1].stop)
        for at in range(0, len(elements), width)
    ]


def _slot(stream: Stream, element: range) -> Row:
    if stream.spell(core(stream, element)) in NULL_POINTERS:
        return Row(element, result=NULL_SLOT)
    strings = strings_in(stream, element)
    is_joined = len(element) > 1 and all(
        string_body(word) is not None and not stream.tokens[at].macro
        for at, word in zip(element, stream.texts(element), strict=True)
    )
    text, result = next(iter(strings), None), constant_in(stream, element)
    return Row(element, text=text, texts=tuple(strings), result=result, is_joined=is_joined)

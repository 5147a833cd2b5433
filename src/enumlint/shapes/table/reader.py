"""Finds tables, their rows, and the column that holds the members."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from enumlint.model import limits
from enumlint.model.names import HINTING_ECHO, UNDECLARED_TABLE_ECHO, echo_share, unqualified
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row, strings_made_in, with_names_chosen, without_shared_names
from enumlint.shapes.table.listing import SERIALISER, TableListing
from enumlint.syntax import expressions
from enumlint.syntax.declarations import Variable, is_within_a_row, variable_of
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

_MOST_COLUMNS = 16
_LONGEST_KEY = 24  # tokens
_SPECIFIERS = frozenset({"static", "const", "constexpr", "inline", "extern", "constinit", "&"})
_HOLDS_ROWS = re.compile(r'[{(\["]')
_ALIAS = re.compile(r"[\w:]+")
_MOST = 0.6  # of the rows, for a trait to be the table's


class _Fields(NamedTuple):
    extent: range
    columns: dict[int | str, range]  # by position, or by the name in `.field = value`


def find(stream: Stream) -> Iterator[Listing]:
    braces = [opener for opener in stream.find("{") if opener not in stream.blocks]
    inner = {opener for opener in braces if is_within_a_row(stream, opener)}
    if len(inner) > limits.INNER_LISTS:
        braces = [opener for opener in braces if opener not in inner]
    # Rows may also be the arguments of a wrapper.
    pairs = [*braces, *stream.find("make_pair")]
    calls = Counter(stream.parent[at] for at in pairs if stream.text[stream.parent[at]] == "(")
    for opener in sorted([*braces, *(call for call, count in calls.items() if count > 1)]):
        if _HOLDS_ROWS.search("".join(stream.texts(inside := stream.inside(opener)))):
            yield from _read(stream, range(opener, inside.stop + 1), stream.split(inside))
    for name in stream.find("map_list_of"):  # Boost.Assign: (A, "a")(B, "b")
        rest = stream.top_level(range(stream.after_name(name), len(stream)))
        if rows := list(map(stream.group, takewhile(lambda at: stream.text[at] == "(", rest))):
            yield from _read(stream, range(rows[0].start, rows[-1].stop), rows)


def _read(stream: Stream, extent: range, elements: list[range]) -> Iterator[Listing]:
    opener = extent.start
    is_designated = any(expressions.is_designator(stream, element.start) for element in elements)
    if is_designated:
        keys: list[tuple[bool, list[Row]]] = [(False, designated_rows(stream, elements))]
    else:
        keys = _readings(stream, elements, is_braced=stream.text[opener] == "{")
    likeliest = keys[0][1] if keys else []
    if not any(row.names or row.key.isidentifier() or "::" in row.key for row in likeliest):
        return
    variable = variable_of(stream, opener)
    outer = _outer_rows(stream, opener)
    container = _container(stream, variable)
    alias = f"*({container}*)0" if _ALIAS.fullmatch(container) else ""
    table = TableListing(
        name=variable.name + "".join(f"[{_row_key(stream, row)}]" for row in reversed(outer)),
        first=outer[0] if outer else opener if _follows_a_list(stream, opener) else variable.first,
        extent=extent,
        rows=[],
        unknown_macro=_unknown_macro(stream, elements),
        element_count=len(elements),
        bound=stream.spell(variable.bound or range(0)),
        depth=len(outer),
        is_designated=is_designated,
        has_constant_keys=is_designated,
        container=container,
        container_alias=variable.name if variable.is_member else alias,
        is_serialiser=variable.name.startswith(SERIALISER),
    )
    for is_parser, key_rows in keys:
        read = {edge for row in key_rows for edge in (row.extent.start, row.extent.stop)}
        unread = [each for each in elements if each.start not in read and each.stop not in read]
        listing = replace(table, rows=key_rows, is_parser=is_parser, unread=unread)
        is_declared = variable.type or variable.is_member or stream.text[variable.first] == "return"
        is_named = listing.echo() >= UNDECLARED_TABLE_ECHO
        if table.is_serialiser or is_named or (len(key_rows) > 1 and is_declared):
            yield listing


def _readings(
    stream: Stream, elements: list[range], is_braced: bool
) -> list[tuple[bool, list[Row]]]:
    """For each column that may be the key: whether another comes first, and the rows."""
    rows = [row for element in elements if (row := _fields(stream, element))]
    if not rows and is_braced:
        rows = _unbraced_pairs(stream, elements)
    elif len(rows) < _MOST * len(elements):
        return []
    if not rows:
        return []
    first = next(iter(rows[0].columns))
    return [(column != first, keyed) for column, keyed in _key_columns(stream, rows)]


def _fields(stream: Stream, element: range) -> _Fields | None:
    if not stream.is_closed_at(opener := stream.after_name(element.start), element.stop):
        return None
    fields = stream.arguments(opener)
    if all(stream.text[field.start] == "{" for field in fields):
        return None  # a table in a second pair of braces, not a row
    columns: dict[int | str, range] = {}
    for number, field in enumerate(fields):
        if stream.text[field.start] == "." and stream.text[field.start + 2] == "=":
            columns[stream.text[field.start + 1]] = field[3:]
        elif number:
            columns |= enumerate(_flat(stream, field), len(columns))
        else:
            columns[0] = field
    return _Fields(element, columns) if len(columns) > 1 else None


def _flat(stream: Stream, value: range) -> list[range]:
    """The fields of a value that is itself a record with a string in it."""
    opener = stream.after_name(value.start)
    fields = stream.arguments(opener) if stream.is_closed_at(opener, value.stop) else []
    starts = [stream.text[field.start] for field in fields]
    return fields if "." in starts or '"' in "".join(starts) else [value]


def _unbraced_pairs(stream: Stream, elements: list[range]) -> list[_Fields]:
    """C lets `{A, "a", B, "b"}` stand for `{{A, "a"}, {B, "b"}}`."""
    is_string = ['"' in stream.text[element.start] for element in elements]
    orders = set(zip(is_string[::2], is_string[1::2], strict=False))
    if len(elements) < 4 or orders not in ({(True, False)}, {(False, True)}):
        return []
    return [
        _Fields(range(left.start, right.stop), {0: left, 1: right})
        for left, right in zip(elements[::2], elements[1::2], strict=False)
    ]


def _key_columns(stream: Stream, rows: list[_Fields]) -> list[tuple[int | str, list[Row]]]:
    """The columns that may hold the enumerators, the likeliest first."""
    columns = list(max(rows, key=lambda row: len(row.columns)).columns)[:_MOST_COLUMNS]
    strings: dict[int | str, list[str | None]] = {}
    found: list[tuple[bool, int, int | str, list[Row]]] = []
    for column in columns:
        names = [_member_in(stream, row.columns.get(column, range(0))) for row in rows]
        if sum(map(bool, names)) < _MOST * len(rows):
            continue
        strings = strings or _string_columns(stream, rows, columns)
        words = [unqualified(name) for name in names]
        shares = {
            other: echo_share([pair for pair in zip(words, texts, strict=True) if pair[0]])
            for other, texts in strings.items()
        }
        best = max(shares, key=shares.__getitem__, default=None)
        share = shares.get(best, 0) if best is not None else 0
        is_lookup = columns[0] in strings and (len(columns) == 2 or len(set(names)) == len(names))
        if column == columns[0] or share >= HINTING_ECHO or is_lookup:
            texts = strings[best] if best is not None else [None] * len(rows)
            keyed = [
                _row(stream, row, column, text, is_last=row is rows[-1])
                for row, text in zip(rows, texts, strict=True)
                if column in row.columns
            ]
            keyed = with_names_chosen(without_shared_names([row for row in keyed if row.key]))
            found.append((share < HINTING_ECHO, len(found), column, keyed))
    return [(column, keyed) for *_, column, keyed in sorted(found)]


def _string_columns(
    stream: Stream, rows: list[_Fields], columns: list[int | str]
) -> dict[int | str, list[str | None]]:
    texts = {
        column: [expressions.only_string(stream, row.columns.get(column, range(0))) for row in rows]
        for column in columns
    }
    return {at: own for at, own in texts.items() if len(own) - own.count(None) >= _MOST * len(rows)}


def _member_in(stream: Stream, span: range) -> str:
    """The name that a field is, or the one constant that it wraps."""
    if name := expressions.name_in(stream, span):
        return name
    names = expressions.names_in(stream, span) if len(span) <= _LONGEST_KEY else []
    is_wrapped = len(names) == 1 and {"{", ","}.isdisjoint(stream.texts(span))
    is_its_value = stream.text[span.start] not in ("&", "sizeof", "offsetof")
    return names[0] if is_wrapped and is_its_value and expressions.looks_constant(names[0]) else ""


def _row(
    stream: Stream, fields: _Fields, column: int | str, text: str | None, is_last: bool
) -> Row:
    key = fields.columns[column]
    others = [span for other, span in fields.columns.items() if other != column]
    result = expressions.constant_in(stream, others[0]) if len(others) == 1 else None
    texts = tuple(each for span in others for each in expressions.strings_in(stream, span))
    row = Row(fields.extent, text=text, result=result, texts=texts)
    is_blank = all(
        stream.spell(span) in expressions.NULL_POINTERS for span in fields.columns.values()
    )
    if is_blank and not is_last and stream.spell(key) == "0":
        return replace(row, key="0", result=None)  # it holds the place of the first member
    if not key or is_blank or stream.text[key.start] == "{" or expressions.strings_in(stream, key):
        return row
    row = row.keyed(stream, key)
    # A number is a member's value only beside a name. Elsewhere it often ends the table.
    is_a_key = row.names or expressions.name_in(stream, key) or text or len(key) > 2
    return row if is_a_key else replace(row, key="")


def _outer_rows(stream: Stream, opener: int) -> list[int]:
    """The rows of other tables that this one is a value in, the innermost first."""
    rows, child = [], opener
    for parent in stream.enclosing(opener):
        if parent in stream.blocks:
            break
        is_row = stream.text[parent] == "{" and stream.text[stream.parent[parent]] == "{"
        if is_row and stream.parent[parent] not in stream.blocks and child > parent + 1:
            rows.append(parent)
        child = parent
    return rows


def _follows_a_list(stream: Stream, opener: int) -> bool:
    """The variable's own place is then that of the list before it."""
    text = stream.text
    return text[opener - 2 : opener] == ["}", ","] and text[stream.parent[opener]] == "{"


def _row_key(stream: Stream, row: int) -> str:
    key = stream.arguments(row)[0]
    key = stream.inside(key.start) if stream.text[key.start] == "[" else key
    return expressions.only_string(stream, key) or unqualified(stream.spell(key[:20]))


def _unknown_macro(stream: Stream, elements: list[range]) -> str:
    """A macro among the rows that may stand for more of them."""
    if not any(stream.text[element[-1]] in ("}", ")") for element in elements):
        return ""
    has_designators = any(expressions.is_designator(stream, each.start) for each in elements[:2])
    for element in elements:
        token = stream.text[element.start]
        is_macro = looks_like_macro(token) and token not in expressions.NULL_POINTERS
        is_slot = len(element) == 1 and has_designators
        if is_macro and not is_slot and not _fields(stream, element):
            return token
    return ""


def _container(stream: Stream, variable: Variable) -> str:
    if variable.bound is not None:
        return ""
    words = [word for word in stream.texts(variable.type) if word not in _SPECIFIERS]
    if words == ["auto"]:
        value = variable.type.stop + 2
        return stream.spell(range(value, stream.after_name(value)))
    return " ".join(words).replace(" :: ", "::")


def designated_rows(stream: Stream, elements: list[range]) -> list[Row]:
    rows: list[Row] = []
    previous, distance, with_fields = "-1", 0, set()
    if expressions.NULL_POINTERS.union("{},").issuperset(stream.texts(elements[-1])):
        elements = elements[:-1]  # a terminator
    for element in elements:
        equals = stream.until(element, {"="}).stop
        if stream.text[element.start] != "[" or equals == element.stop:
            distance += 1  # it takes the slot after the one before
            key = f"({previous}) + {distance}"
            rows.append(replace(_valued(stream, element, element), key=key))
            continue
        ends = stream.split(stream.inside(element.start), "...")
        if not ends:
            continue
        row = _valued(stream, element, range(equals + 1, element.stop)).keyed(stream, ends[0])
        previous, distance = stream.spell(ends[-1]), 0
        if len(ends) > 1:
            row = replace(row, last_key=row.keyed(stream, ends[1]).key)
        if stream.after(element.start) == equals or row.key not in with_fields:
            rows.append(row)
        elif row.texts and rows[-1].key == row.key:  # a further field of the same slot
            slot = rows.pop()
            rows.append(replace(slot, text=slot.text or row.text, texts=slot.texts + row.texts))
        if stream.after(element.start) != equals:
            with_fields.add(row.key)
    # A range from zero that comes first only gives the others their default.
    if len(rows) > 1 and rows[0].last_key and rows[0].key == "0":
        del rows[0]
    return with_names_chosen(without_shared_names(rows))


def _valued(stream: Stream, element: range, value: range) -> Row:
    texts = tuple(strings_made_in(stream, value))
    result = (
        expressions.constant_in(stream, value)
        if len(stream.split(expressions.core(stream, value))) == 1
        else None
    )
    return Row(element, text=next(iter(texts), None), result=result, texts=texts)

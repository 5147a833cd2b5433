"""The rows of `{[A] = "a", "b", [C].name = "c", [D ... F] = "x"}`."""

from enumlint.reading.arms import strings_made_in
from enumlint.reading.rows import Row, with_names_chosen, without_shared_names
from enumlint.syntax import expressions
from enumlint.syntax.tokens import Stream


def designated_rows(stream: Stream, elements: list[range]) -> list[Row]:
    rows: list[Row] = []
    previous, distance, with_fields = "-1", 0, set()
    if _is_terminator(stream, elements[-1]):
        elements = elements[:-1]
    for element in elements:
        equals = next((at for at in stream.top_level(element) if stream.text[at] == "="), None)
        if stream.text[element.start] != "[" or equals is None:
            distance += 1  # it takes the slot after the one before
            rows.append(
                _valued(stream, element, element)._replace(key=f"({previous}) + {distance}")
            )
            continue
        ends = stream.split(stream.inside(element.start), "...")
        if not ends:
            continue
        row = _valued(stream, element, range(equals + 1, element.stop)).keyed(stream, ends[0])
        previous, distance = stream.spell(ends[-1]), 0
        if len(ends) > 1:
            row = row._replace(last_key=row.keyed(stream, ends[1]).key)
        if stream.after(element.start) == equals or row.key not in with_fields:
            rows.append(row)
        elif row.texts and rows[-1].key == row.key:  # a further field of the same slot
            rows[-1] = rows[-1]._replace(
                text=rows[-1].text or row.text, texts=rows[-1].texts + row.texts
            )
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


def _is_terminator(stream: Stream, element: range) -> bool:
    return all(word in expressions.NULLS or word in "{}," for word in stream.texts(element))

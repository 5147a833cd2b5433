"""The rows of `{[A] = "a", "b", [C].name = "c", [D ... F] = "x"}`."""

from enumlint.reading.arms import strings_made_in
from enumlint.reading.rows import Row, with_names_chosen, without_shared_names
from enumlint.syntax.expressions import NULL_POINTERS, constant_in, core
from enumlint.syntax.tokens import Stream


def designated_rows(stream: Stream, elements: list[range]) -> list[Row]:
    rows: list[Row] = []
    previous, distance, with_fields = "-1", 0, set()
    if _is_terminator(stream, elements[-1]):
        elements = elements[:-1]
    for element in elements:
        equals = stream.until(element, {"="}).stop
        if stream.text[element.start] != "[" or equals == element.stop:
            distance += 1  # it takes the slot after the one before
            key = f"({previous}) + {distance}"
            rows.append(_valued(stream, element, element)._replace(key=key))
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
            slot = rows.pop()
            rows.append(slot._replace(text=slot.text or row.text, texts=slot.texts + row.texts))
        if stream.after(element.start) != equals:
            with_fields.add(row.key)
    # A range from zero that comes first only gives the others their default.
    if len(rows) > 1 and rows[0].last_key and rows[0].key == "0":
        del rows[0]
    return with_names_chosen(without_shared_names(rows))


def _valued(stream: Stream, element: range, value: range) -> Row:
    texts = tuple(strings_made_in(stream, value))
    result = constant_in(stream, value) if len(stream.split(core(stream, value))) == 1 else None
    return Row(element, text=next(iter(texts), None), result=result, texts=texts)


def _is_terminator(stream: Stream, element: range) -> bool:
    return all(word in NULL_POINTERS or word in "{}," for word in stream.texts(element))

"""Indexes that go through a function, such as `names[to_index(colour)]`."""

from collections.abc import Iterable, Iterator

from enumlint.semantics.unit import Unit
from enumlint.shapes.array.indexes import Index, index_at
from enumlint.syntax.expressions import is_conversion, is_integer_type
from enumlint.syntax.statements import CONTROLS, statements
from enumlint.syntax.tokens import Stream


def through_helpers(indexes: Iterable[Index], unit: Unit) -> Iterator[Index]:
    """A helper that only casts, or subtracts a constant, is seen through. Its name proves less."""
    for index in indexes:
        helper, argument = index.call
        bodies = [each for each in unit.declarations_of(helper) if "{" in each.text]
        offsets = {_subtracted(stream, helper) for stream in bodies}
        if len(offsets) == 1 and (offset := next(iter(offsets))) is not None:
            yield index._replace(expression=argument, first=offset)
        elif not bodies or not is_conversion(helper):
            yield index


def _subtracted(stream: Stream, helper: str) -> str | None:
    """What a function subtracts from its parameter. None if it does anything else."""
    name, body = stream.text.index(helper), stream.inside(stream.text.index("{"))
    steps = statements(stream, body)
    head, starts = stream.text[:name], [stream.text[step.start] for step in steps]
    is_integer = any(
        is_integer_type(each) or each == "auto" or "underlying" in each for each in head
    )
    only_returns = starts[-1:] == ["return"] and CONTROLS.isdisjoint(starts)
    if not is_integer or stream.text[name + 1] != "(" or not only_returns:
        return None
    parameter = stream.text[stream.partner[name + 1] - 1]
    returned = index_at(stream, steps[-1][1:], name, None)
    is_plain = returned and returned.expression == parameter and not returned.is_negated
    return returned.first if returned and is_plain else None

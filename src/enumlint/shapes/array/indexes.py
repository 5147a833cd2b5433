"""The places where an array is indexed, and what they say of its enum."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model.enums import Enum
from enumlint.model.locations import Location
from enumlint.model.names import unqualified
from enumlint.model.sites import Array
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.syntax import expressions
from enumlint.syntax.declarations import before_template_arguments, function_name, initialiser_of
from enumlint.syntax.mentions import MIRRORED, mention_at
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import ARGUMENTS, Stream

_MOST_ARGUMENTS = 4

Comparisons = tuple[tuple[str, str], ...]  # each operator, with the index on its left, and operand


class Index(NamedTuple):
    """`array[expression - first]`"""

    expression: str  # or what it is an integer copy of
    first: str
    at: int
    compared: Comparisons  # in the same function
    loop_bound: str = ""  # it counts up to this
    arguments: tuple[str, ...] = ()  # it is a parameter, and some caller passes these
    call: tuple[str, str] = ("", "")  # the function that the subscript calls, and its argument
    is_negated: bool = False  # `array[-expression - first]`
    is_stepped: bool = False  # its variable counts, so it may be searching the array

    def expressions(self) -> list[str]:
        return list(filter(None, [self.expression, self.first, self.loop_bound, *self.arguments]))


class IndexUse(Struct, frozen=True):
    """An array indexed by an enum's values."""

    array: str
    enum: Enum
    first_value: int
    compared: Comparisons
    needs_names: bool = False  # it is too weak a tie, unless the array's strings say the same
    owner: str = ""  # the class whose array it is
    definition: Location | None = None
    is_guessed: bool = False  # `owner` is only the class around the use
    is_negated: bool = False
    is_stepped: bool = False

    def is_of(self, array: Array) -> bool:
        if self.array != unqualified(array.name):
            return False
        owner = unqualified(array.name.rpartition("::")[0] or array.scope)
        place, last_line = self.definition, array.end[0] if array.end else 0
        lines = range(array.location.line, last_line + 1)
        if place and (place.path != array.path or place.line not in lines):
            return False
        if self.owner and not self.is_guessed:
            return self.owner == owner
        return self.owner == owner or not array.scope

    def tying(self, array: Array) -> Array | None:
        if (self.needs_names or array.tie == "keys") and array.enum != self.enum:
            return None
        if self.is_stepped and array.tie == "keys":
            return None
        array = replace(array, enum=self.enum, tie="index", compared=self.compared)
        return replace(array, first_value=self.first_value, is_negated=self.is_negated)


def index_use(array: str, index: Index, answer: Callable[[str], Answer]) -> IndexUse | None:
    first = answer(index.first) if index.first else Answer(value=0)
    subscript = answer(index.expression)
    if subscript.enum and subscript.enum.enumerators and not subscript.enumerator:
        # A member of unknown value has its distance from the one that its enum counts from.
        member = first.enum.members.get(first.enumerator or "") if first.enum else None
        offset = member.offset if member and first.value is None else first.value
        if offset is None:
            return None
        use = IndexUse(array, subscript.enum, offset, index.compared)
        return replace(use, is_negated=index.is_negated, is_stepped=index.is_stepped)
    if index.is_negated or index.first:
        return None
    bound = answer(index.loop_bound) if index.loop_bound else Answer()
    if bound.made_from and bound.enumerator and is_a_count(*bound.made_from, bound.value):
        return IndexUse(array, bound.made_from[0], 0, index.compared, is_stepped=True)
    passed = next((each.enum for each in map(answer, index.arguments) if each.enumerator), None)
    return IndexUse(array, passed, 0, index.compared, needs_names=True) if passed else None


def is_a_count(enum: Enum, name: str, bound: int | None) -> bool:
    """An enum that merely holds sizes, `enum { WIDTH = 8 }`, has nothing for slots to stand for."""
    marker = enum.members.get(name)
    if marker is None or marker.value is None or bound is None:
        return False
    below = {each for each in enum.values.values() if each is not None and 0 <= each < marker.value}
    if len(below) < 2 or len(below) * 2 < marker.value:
        return False
    is_picked = marker.is_explicit and not marker.is_derived
    return not is_picked or 0 in below or bound > marker.value or name in enum.sentinels.markers


def indexes(
    stream: Stream, array: str, scope: range, file: Source | None = None
) -> Iterator[Index]:
    """The subscripts of `array` that might hold an enum's values. Callers are sought in `file`."""
    for at in stream.find(array):
        opener = at + 3 if stream.text[at + 1 : at + 4] == [".", "at", "("] else at + 1
        if at not in scope or (opener == at + 1 and stream.text[opener] != "["):
            continue
        if index := index_at(stream, stream.inside(opener), at, file):
            yield index._replace(call=_call_in(stream, stream.inside(opener)))


def index_at(stream: Stream, subscript: range, at: int, file: Source | None) -> Index | None:
    subscript = expressions.core(stream, subscript)
    terms = stream.split(subscript, "-")
    index = expressions.core(stream, terms[0]) if 1 <= len(terms) <= 2 else range(0)
    if not index or stream.text[index.start][0].isdigit():
        return None
    if not {"+", "++", "%", "*"}.isdisjoint(stream.texts(index)[1:]):
        return None
    variable, first = stream.text[index[-1]], stream.spell(terms[1]) if terms[1:] else ""
    found = Index(
        stream.spell(index),
        first,
        at,
        _compared(stream, variable) + _cases_before(stream, variable, at),
        is_negated=stream.text[subscript.start] == "-",
        is_stepped=is_stepped(stream, variable),
    )
    if len(index) > 1:
        return found
    source = initialiser_of(stream, variable, at)
    is_copy = _is_integer(stream, variable) or len(expressions.core(stream, source)) < len(source)
    is_set_before = source and source.stop <= subscript.start
    if is_copy and is_set_before and (copied := index_at(stream, source, at, None)):
        return copied._replace(
            first=copied.first or first,
            compared=found.compared + copied.compared,
            is_negated=copied.is_negated != found.is_negated,
        )
    if not _is_integer(stream, variable):
        return found
    bound, passed = _loop_bound(stream, variable, at), _arguments(stream, variable, at, file)
    return found._replace(loop_bound=bound, arguments=passed) if bound or passed else None


def is_stepped(stream: Stream, variable: str) -> bool:
    text = stream.text
    return any(
        text[stream.parent[at] - 1] == "for" or "++" in (text[at - 1], text[at + 1])
        for at in stream.find(variable)
    )


def _call_in(stream: Stream, subscript: range) -> tuple[str, str]:
    opener = stream.after_name(subscript.start)
    if opener == subscript.start or not stream.is_closed_at(opener, subscript.stop, "("):
        return "", ""
    callee = stream.text[before_template_arguments(stream, opener - 1)]
    argument = stream.inside(opener)
    if callee.endswith("_cast") or expressions.is_integer_type(callee):
        return _call_in(stream, argument)
    return (callee, stream.spell(argument)) if len(stream.split(argument)) == 1 else ("", "")


def _cases_before(stream: Stream, variable: str, at: int) -> Comparisons:
    """The labels that a switch takes before its default, where the index is."""
    text = stream.text
    for body in stream.enclosing(at):
        head = stream.before(body)
        if text[body] == "{" and text[head - 1] == "switch" and variable in text[head:body]:
            labels = [each for each in range(body, at) if text[each] in ("case", "default")]
            if labels and text[labels[-1]] == "default":
                own_arm = takewhile(lambda each: text[each - 1] == ":", reversed(labels))
                others = labels[: len(labels) - 1 - len(list(own_arm))]
                return tuple(("==", text[stream.after_name(each + 1) - 1]) for each in others)
    return ()


def _is_integer(stream: Stream, variable: str) -> bool:
    return expressions.is_integer_type(stream.text[stream.text.index(variable) - 1])


def _compared(stream: Stream, variable: str) -> Comparisons:
    found = set()
    for test in (mention_at(stream, at) for at in stream.find(variable)):
        operand = expressions.core(stream, test.operand)
        if test.operator != "&" and (len(operand) == 1 or expressions.name_in(stream, operand)):
            found.add((MIRRORED.get(test.operator, test.operator), stream.text[operand[-1]]))
    return tuple(sorted(found))


def _loop_bound(stream: Stream, variable: str, at: int) -> str:
    """The `BOUND` of a `for (i = 0; i < BOUND; ...)` around `at`."""
    for keyword in reversed(stream.find_in("for", range(at))):
        head = stream.inside(keyword + 1) if stream.text[keyword + 1] == "(" else range(0)
        parts = stream.split(head, ";")
        is_around = len(parts) == 3 and at < expressions.statement_end(stream, keyword)
        if is_around and stream.texts(parts[1])[:2] == [variable, "<"]:
            starts_at_zero = stream.texts(parts[0])[-3:] == [variable, "=", "0"]
            return expressions.name_in(stream, parts[1][2:]) if starts_at_zero else ""
    return ""


def _arguments(stream: Stream, variable: str, at: int, file: Source | None) -> tuple[str, ...]:
    """The constants that the file's calls pass for a parameter."""
    declared, function = stream.text.index(variable), unqualified(function_name(stream, at))
    opener = stream.parent[declared]
    if not file or not function.isidentifier() or stream.text[opener - 1] != function:
        return ()
    place = sum(parameter.stop <= declared for parameter in stream.arguments(opener))
    passed = list[str]()
    for call in re.finditer(rf"{function}\s*({ARGUMENTS})", file.outline.bare):
        tokens = Stream.of_code(call[1])
        passed += (
            expressions.name_in(tokens, each) for each in tokens.arguments(0)[place : place + 1]
        )
    return tuple(dict.fromkeys(filter(expressions.looks_constant, passed)))[:_MOST_ARGUMENTS]


def through_helpers(indexes: Iterable[Index], unit: Unit) -> Iterator[Index]:
    """A helper that only casts, or subtracts a constant, is seen through. Its name proves less."""
    for index in indexes:
        helper, argument = index.call
        bodies = [each for each in unit.declarations_of(helper) if "{" in each.text]
        offsets = {_subtracted(stream, helper) for stream in bodies}
        if len(offsets) == 1 and (offset := next(iter(offsets))) is not None:
            yield index._replace(expression=argument, first=offset)
        elif not bodies or not expressions.is_conversion(helper):
            yield index


def _subtracted(stream: Stream, helper: str) -> str | None:
    """What a function subtracts from its parameter. None if it does anything else."""
    name, body = stream.text.index(helper), stream.inside(stream.text.index("{"))
    steps = expressions.statements(stream, body)
    head, starts = stream.text[:name], [stream.text[step.start] for step in steps]
    is_integer = any(
        expressions.is_integer_type(one) or one == "auto" or "underlying" in one for one in head
    )
    only_returns = starts[-1:] == ["return"] and expressions.CONTROLS.isdisjoint(starts)
    if not is_integer or stream.text[name + 1] != "(" or not only_returns:
        return None
    parameter = stream.text[stream.partner[name + 1] - 1]
    returned = index_at(stream, steps[-1][1:], name, None)
    is_plain = returned and returned.expression == parameter and not returned.is_negated
    return returned.first if returned and is_plain else None

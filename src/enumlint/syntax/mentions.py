"""Where code names an enumerator, and in what role."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from enumlint.syntax.declarations import before_template_arguments
from enumlint.syntax.expressions import is_conversion, is_integer_type
from enumlint.syntax.tokens import Stream

Role = Literal["label", "compared", "ordered", "index", "value"]

_EQUALITIES = frozenset({"==", "!=", "&"})
_ORDERS = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}  # each with its mirror image
_ENDS_AN_OPERAND = frozenset(
    {"&&", "||", "and", "or", "?", ":", ",", ";", "=", "return", "{", "}", ""}
)


class Mention(NamedTuple):
    name: str
    qualifier: str  # the scope written just before it
    at: int
    span: tuple[int, int]  # its first and last token, with its scopes and casts
    role: Role
    operator: str = ""  # of a comparison, as if the mention stood on its right
    operand: range = range(0)  # what it is compared with


def mentions_in(stream: Stream, span: range, names: Collection[str]) -> Iterator[Mention]:
    text = stream.text
    if len(names) < len(span):
        places = sorted(at for name in names for at in stream.find_in(name, span))
    else:
        places = [at for at in span if text[at] in names]
    for at in places:
        if text[at - 1] not in (".", "->") and text[at + 1] not in ("(", "::"):
            yield _mention(stream, at)


def _mention(stream: Stream, at: int) -> Mention:
    text = stream.text
    first, last = _with_casts(stream, stream.name_start(at), at)
    before, after = text[first - 1], text[last + 1]
    mention = Mention(
        text[at], text[at - 2] if text[at - 1] == "::" else "", at, (first, last), "value"
    )
    if before == "case" or "..." in (before, after):
        return mention._replace(role="label")
    if before == "[" and text[first - 2] != "[":
        return mention._replace(role="index")
    if before in ("<", ",") and after in (">", ","):
        return mention  # a template's argument
    if before in _EQUALITIES or before in _ORDERS:
        operator, operand = before, _operand_before(stream, first - 1)
    elif after in _EQUALITIES or after in _ORDERS:
        operator, operand = _ORDERS.get(after, after), _operand_after(stream, last + 1)
    else:
        return mention
    role: Role = "ordered" if operator in _ORDERS else "compared"
    return mention._replace(role=role, operator=operator, operand=operand)


def _with_casts(stream: Stream, first: int, last: int) -> tuple[int, int]:
    text = stream.text
    while True:
        if (
            text[first - 1] == ")"
            and first - 1 in stream.partner
            and is_integer_type(text[first - 2])
        ):
            first = stream.partner[first - 1]
        elif text[first - 1] == "(" and text[last + 1] == ")":
            callee = before_template_arguments(stream, first - 2)
            if not text[callee].isidentifier() or text[callee] in ("case", "return"):
                first, last = first - 1, last + 1
            elif is_conversion(text[callee]):
                first, last = stream.name_start(callee), last + 1
            else:
                return first, last
        else:
            return first, last


def _operand_before(stream: Stream, operator: int) -> range:
    start, floor = operator, stream.parent[operator] + 1
    while start > floor and stream.text[start - 1] not in _ENDS_AN_OPERAND:
        start = stream.before(start)
    return range(start, operator)


def _operand_after(stream: Stream, operator: int) -> range:
    limit = stream.partner.get(stream.parent[operator], len(stream))
    rest = stream.top_level(range(operator + 1, limit))
    return range(
        operator + 1, next((at for at in rest if stream.text[at] in _ENDS_AN_OPERAND), limit)
    )

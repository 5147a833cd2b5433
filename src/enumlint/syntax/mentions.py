"""Where code names an enumerator, and in what role."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from enumlint.model.names import Affixes, echoes
from enumlint.syntax.declarations import before_template_arguments
from enumlint.syntax.expressions import is_conversion, is_integer_type, strings_in
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

UseKind = Literal[
    "returned",  # or assigned
    "passed",
    "compared",  # with == or !=
    "ordered",  # with <= or >=, which include it
    "bound",  # with < or >, or in arithmetic
    "size",  # of an array
    "loop",  # which stops before it
    "last",  # one more than it is a constant, a size or a loop's end
    "bits",  # an operand of & or ~
    "listed",
]
Role = Literal["label", "compared", "ordered", "index", "value"]

_EQUALITIES = frozenset({"==", "!=", "&"})
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}  # each with its mirror image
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
            yield mention_at(stream, at)


def mention_at(stream: Stream, at: int) -> Mention:
    text = stream.text
    first, last = _with_casts(stream, stream.name_start(at), at)
    before, after = text[first - 1], text[last + 1]
    qualifier = text[at - 2] if text[at - 1] == "::" else ""
    mention = Mention(text[at], qualifier, at, (first, last), "value")
    if before == "case" or "..." in (before, after):
        return mention._replace(role="label")
    if before == "[" and text[first - 2] != "[":
        return mention._replace(role="index")
    if before in ("<", ",") and after in (">", ","):
        return mention  # a template's argument
    if before in _EQUALITIES or before in MIRRORED:
        operator, operand = before, stream.back_to(first - 1, _ENDS_AN_OPERAND)
    elif after in _EQUALITIES or after in MIRRORED:
        operator = MIRRORED.get(after, after)
        operand = stream.until(stream.rest(last + 1)[1:], _ENDS_AN_OPERAND)
    else:
        return mention
    role: Role = "ordered" if operator in MIRRORED else "compared"
    return mention._replace(role=role, operator=operator, operand=operand)


def _with_casts(stream: Stream, first: int, last: int) -> tuple[int, int]:
    text = stream.text
    while True:
        is_closed = text[first - 1] == ")" and first - 1 in stream.partner
        if is_closed and is_integer_type(text[first - 2]):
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


def use_of(stream: Stream, mention: Mention, is_in_a_loop_test: bool) -> UseKind:
    """What the code does with the member there."""
    text, (first, last) = stream.text, mention.span
    before, after = text[first - 1], text[last + 1]
    if [after, text[last + 2]] == ["+", "1"] and (is_in_a_loop_test or _is_constant(stream, first)):
        return "last"
    if before == "%" or (mention.operator in ("<", "!=") and is_in_a_loop_test):
        return "loop"
    if before in ("&", "&=", "~") or after == "&":
        return "bits"
    if mention.role in ("ordered", "compared"):
        return "bound" if mention.operator in ("<", ">") else mention.role
    if after in ("+", "-", "*") or before in ("+", "-", "*"):
        return "bound"
    if mention.role == "index":
        return "size" if stream.is_declared_at(first - 2) else "listed"
    beside = strings_in(stream, range(max(0, first - 2), last + 3))
    if mention.role == "label" or any(echoes(each, mention.name, Affixes()) for each in beside):
        return "listed"
    if before in ("return", "=", "?", ":", "|", "|=") or after == "|":
        return "returned"
    if before in ("<", ",") and after == ">" and "array" in text[:first]:
        return "size"
    is_key = (before, after) == ("{", ",")
    is_macro_entry = (before, after) == ("(", ")") and looks_like_macro(text[first - 2])
    return "listed" if is_key or is_macro_entry or before not in ("(", ",", "<", "{") else "passed"


def _is_constant(stream: Stream, first: int) -> bool:
    """Whether the expression that starts at a token sizes an array, or defines a constant."""
    head = stream.text[:first]
    if stream.text[first - 1] == "[":
        return stream.is_declared_at(first - 2)
    return "define" in head[-4:] or (head[-1:] == ["="] and "constexpr" in head)

"""What the function or variable around a token is called."""

from typing import NamedTuple

from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

_NOT_FUNCTION_NAMES = frozenset(
    {"noexcept", "throw", "decltype", "requires", "alignas", "__attribute__", "__declspec"}
    | {"if", "for", "while", "switch", "catch", "constexpr"}
)
_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", ">>=", "<<=", "++", "--"})
_LABELS = frozenset({"public", "private", "protected", "default", "case"})


def function_name(stream: Stream, index: int) -> str:
    """The outermost function around `index`, as its definition writes it."""
    for opener in reversed(list(stream.enclosing(index))):
        is_a_body = stream.text[opener] == "{" and not is_a_later_row(stream, opener)
        if is_a_body and (name := _named_before(stream, opener)):
            return name
    return ""


def is_a_later_row(stream: Stream, opener: int) -> bool:
    """Such as the thousands in a fragment of a table. No name stands before one."""
    return stream.text[opener - 1] == "," and stream.text[opener] == "{"


def _named_before(stream: Stream, body: int) -> str:
    names: list[str] = []
    start = first_token(stream, body)
    if stream.text[start] in ("-", "+") and stream.text[start + 1] == "(":
        return stream.text[stream.after(start + 1)]  # an Objective-C method
    for index in stream.top_level(range(start, body)):
        token, previous = stream.text[index], stream.text[index - 1]
        if token == "operator":
            end = next(iter(stream.find_in("(", range(index + 2, body))), body)
            return "".join(stream.texts(range(stream.name_start(index), end)))
        if token == ":" and names:
            break
        if token == "=" and not names and stream.text[index + 1] == "[":
            return previous  # a named lambda
        if token == "(":
            last = before_template_arguments(stream, index - 1)
            if stream.text[last].isidentifier() and stream.text[last] not in _NOT_FUNCTION_NAMES:
                names.append(stream.spell(range(stream.name_start(last), last + 1)))
    plain = [name for name in names if not looks_like_macro(name)]
    return (plain or names or [""])[-1]


def before_template_arguments(stream: Stream, last: int) -> int:
    """The name before the `<...>` that ends at `last`; `last` itself if none does."""
    if stream.text[last] in (">", ">>"):
        for index in range(last - 1, max(0, last - 100), -1):
            if stream.after_template_arguments(index) == last + 1:
                return index - 1
    return last


def first_token(stream: Stream, index: int) -> int:
    """Where the statement around `index` starts, past its labels."""
    start = stream.statement_start(index)
    while stream.text[start] in _LABELS and ":" in stream.text[start:index]:
        start = stream.text.index(":", start) + 1
    return start


class Variable(NamedTuple):
    """The declaration that an initialiser belongs to."""

    name: str
    first: int
    type: range = range(0)  # empty where the initialiser is an argument or a return value
    bound: range | None = None  # between the first brackets of an array declarator
    is_member: bool = False  # it is initialised by a constructor, and declared elsewhere


def is_within_a_row(stream: Stream, opener: int) -> bool:
    """Not the row itself, nor a table's second pair of braces."""
    row = stream.parent[opener]
    table = stream.parent[row] if row >= 0 else -1
    is_row = table >= 0 and stream.text[table] == "{" and table not in stream.blocks
    return is_row and stream.after(row) < stream.partner[table]


def variable_of(stream: Stream, opener: int) -> Variable:
    outermost = opener
    while not stream.is_outermost(outermost):
        outermost = stream.parent[outermost]
    if is_a_later_row(stream, outermost):
        return Variable(function_name(stream, opener), outermost)
    first = first_token(stream, outermost)
    if stream.text[first] == "return":
        return Variable(function_name(stream, opener), first)
    head = range(first, outermost)
    end = max((at for at in stream.top_level(head) if stream.text[at] == "="), default=outermost)
    last, bound = _before_attributes(stream, first, stream.before(end)), None
    if stream.text[last] == "(" and stream.text[last - 2 : last] == ["]", ")"]:
        last = stream.before(last - 1)  # `void (*name[])(void)`
    while last > first and stream.text[last] == "[":
        last, bound = stream.before(last), stream.inside(last)
    last = before_template_arguments(stream, last)
    if last < first or not stream.text[last].isidentifier():
        return Variable(function_name(stream, opener), first)
    start = stream.name_start(last)
    if stream.text[start - 1] in (":", ",") and end == outermost and start > first:
        return Variable(stream.text[last], start, range(0), bound, is_member=True)
    is_call = stream.text[start - 1] in (".", "->")
    declared = range(0) if is_call else range(first, start)
    return Variable(stream.spell(range(start, last + 1)), first, declared, bound)


def _before_attributes(stream: Stream, first: int, last: int) -> int:
    """Steps back over `[[x]]`, `__attribute__((x))` and such macros, to a declarator's end."""
    text, at = stream.text, last
    while at > first:
        if text[at : at + 2] == ["[", "["] or text[at].startswith("__"):
            last = at = stream.before(at)
        elif text[at] == "(" and (text[at - 1].startswith("__") or looks_like_macro(text[at - 1])):
            at -= 1
        elif looks_like_macro(text[at]):
            at = stream.before(at)  # an attribute only if a bound turns out to stand before it
        else:
            return at if text[at] == "[" else last
    return last


def return_type(stream: Stream, index: int) -> range:
    """Of the function around `index`, with its specifiers."""
    body = stream.body_around(index)
    head = range(first_token(stream, body.start - 1), body.start - 1) if body else range(0)
    top = list(stream.top_level(head))
    if arrow := next((at for at in top if stream.text[at] == "->"), None):
        return range(arrow + 1, head.stop)
    parameters = next((at for at in reversed(top) if stream.text[at] == "("), None)
    return range(head.start, stream.name_start(parameters - 1)) if parameters else range(0)


def initialiser_of(stream: Stream, name: str, index: int) -> range:
    """What the variable `name` starts as in the function around `index`, if it never changes."""
    text, body = stream.text, stream.body_around(index)
    changes = [
        at
        for at in stream.find(name)
        if at in body and text[at - 1] not in (".", "->")
        if text[at + 1] in _ASSIGNMENTS or text[at - 1] in ("++", "--")
    ]
    if len(changes) != 1 or changes[0] > index or text[changes[0] + 1] != "=":
        return range(0)
    return stream.until(range(changes[0] + 2, body.stop), (";", ",", ")"))


def qualifiers(stream: Stream, index: int) -> list[str]:
    """`A::B::` and `A::` within the definition of `A::B::member`."""
    name = function_name(stream, index) or variable_of(stream, index).name
    parts = name.split("::")[:-1]
    return ["::".join(parts[:count]) + "::" for count in range(len(parts), 0, -1)]

"""Whether the code that a binding is handed to can add values to it."""

from collections.abc import Iterable, Iterator

from enumlint.semantics.unit import Unit
from enumlint.shapes.binding import libraries
from enumlint.syntax.declarations import before_template_arguments
from enumlint.syntax.expressions import is_integer_type
from enumlint.syntax.statements import statement_end
from enumlint.syntax.tokens import Stream

_DEEPEST = 3


def uses_of(stream: Stream, variable: int) -> list[int]:
    """Where the variable that is set at that token is passed on or returned."""
    text = stream.text
    blocks = (opener for opener in stream.enclosing(variable) if opener in stream.blocks)
    home = next(blocks, -1) if stream.is_declared_at(variable) else -1
    scope = range(variable + 1, stream.partner.get(home, len(stream)))
    return [
        at
        for at in stream.find_in(text[variable], scope)
        if text[at - 1] in ("(", ",", "&", "return") and text[at + 1] in (")", ",", ";")
    ]


def takers_at(stream: Stream, uses: Iterable[int], library: str) -> Iterator[str]:
    """The callee of each use, but for the binding library's own; empty where there is none."""
    for at in uses:
        opener = stream.parent[at]
        while stream.text[opener - 1] in ("move", "ref", "forward") and stream.text[opener] == "(":
            opener = stream.parent[opener]
        callee = before_template_arguments(stream, opener - 1)
        if stream.text[opener] != "(":
            yield ""
        elif stream.text[stream.name_start(callee)] not in (library, *libraries.NAMESPACES):
            yield stream.text[callee]


def may_add_values(unit: Unit, caller: Stream, helper: str, depth: int = 0) -> bool:
    """A helper whose body cannot be seen may."""
    bodies = list(_bodies(unit, caller, helper)) if helper and depth < _DEEPEST else []
    return not bodies or any(_adds_values(unit, stream, body, depth) for stream, body in bodies)


def _bodies(unit: Unit, caller: Stream, helper: str) -> Iterator[tuple[Stream, range]]:
    """With their parameters. It may be a lambda in the caller."""
    for at in caller.find(helper):
        if caller.text[at + 1 : at + 3] == ["=", "["]:
            yield caller, range(caller.after(at + 2), statement_end(caller, at))
            return
    for stream in unit.declarations_of(helper):
        if "{" in stream.text:
            yield stream, range(stream.text.index(helper), len(stream))


def _adds_values(unit: Unit, stream: Stream, body: range, depth: int) -> bool:
    text = stream.text
    calls = {text[at] for at in body if text[at + 1] == "("}
    in_macros = (unit.macros[name].identifiers for name in unit.macros.keys() & stream.texts(body))
    if not calls.union(*in_macros).isdisjoint(libraries.METHODS):
        return True
    opener = next((at for at in body if text[at] == "("), None)
    parameters = stream.arguments(opener) if opener is not None else []
    bindings = (each[-1] for each in parameters if _may_be_a_binding(stream.texts(each)))
    uses = [at for each in bindings for at in uses_of(stream, each) if at in body]
    takers = filter(None, takers_at(stream, uses, "std"))
    return any(may_add_values(unit, stream, each, depth + 1) for each in takers)


def _may_be_a_binding(parameter: list[str]) -> bool:
    is_plain = any(is_integer_type(word) or word in ("bool", "string") for word in parameter)
    return parameter[-1].isidentifier() and not is_plain

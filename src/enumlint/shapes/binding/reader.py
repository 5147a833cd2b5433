"""`enum_<T>(...).value("A", T::A)` in pybind11, nanobind, Boost.Python or a wrapper of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import ClassVar

from msgspec import field
from msgspec.structs import asdict, replace

from enumlint.model.names import lower_words
from enumlint.model.sites import Binding, Site
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.rows import Row
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.shapes.binding import libraries
from enumlint.syntax import expressions
from enumlint.syntax.declarations import before_template_arguments, first_token
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

_NAME = re.compile(r"(?!true$|false$|nullptr$)(?:::)?[^\W\d][^(]*")
_LOOP = "it is filled by a loop"
_MEMBER = (".", "->")
_DEEPEST = 3


class AnyBinding(KeyedListing):
    def may_be_about_an_enum(self, unknown: list[str], subject: Answer) -> bool:
        if self.rows:
            return self.is_mostly(unknown)
        return bool(self.subject) and not subject.is_known and not subject.is_generic

    def is_likely_a_site(self, unit: Unit) -> bool:
        return True

    def may_be_reported(self) -> bool:
        return True


class BindingListing(AnyBinding, kw_only=True):
    bound_type: str = ""
    bound_name: str = ""
    open_ended: str = ""
    takers: list[str] = field(default_factory=list)  # the functions that it is handed to
    needs_binder: bool = False  # a binding only if the function that starts it makes one

    is_open_at_end: ClassVar[bool] = True

    def unknown_keys(self, answered: Answered) -> list[str]:
        computed = {row.key for row in self.rows if _is_computed(row, answered)}
        return [key for key in super().unknown_keys(answered) if key not in computed]

    def name_to_blame(self, unknown: list[str]) -> str:
        return self.bound_type or super().name_to_blame(unknown)

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Binding:
        open_ended = self.open_ended
        if any(_is_computed(row, answered) for row in self.rows):
            open_ended = _LOOP
        elif any(may_add_values(candidate.unit, candidate.stream, name) for name in self.takers):
            open_ended = "it is handed to code that may add values"
        headers = (each for source in candidate.unit.sources for each in source.headers.values())
        unbound = libraries.unbound_value(IDENTIFIER.findall(self.name) or [""], headers)
        site = replace(site, open_ended=open_ended)
        return Binding(**asdict(site), bound_name=self.bound_name, unbound_value=unbound)


def _is_computed(row: Row, answered: Answered) -> bool:
    if any(answered[name].is_local for name in row.names or [row.key]):
        return True
    answer = answered[row.key]
    return row.text is None and "(" in row.key and not answer.enumerator and answer.value is None


def find(stream: Stream) -> Iterator[Listing]:
    calls: dict[int, list[int]] = defaultdict(list)  # `.value(` tokens, by where the binding starts
    for name in libraries.CLASSES:
        for at in stream.find(name):
            if _constructor_arguments(stream, start := stream.name_start(at)) is not None:
                calls[start] = []
    roots: dict[int, int] = {}
    origin = cache(partial(_origin, stream))
    for at in sorted(at for method in libraries.METHODS for at in stream.find(method)):
        if stream.text[at - 1] in _MEMBER and stream.text[at + 1] == "(" and stream.inside(at + 1):
            roots[at] = _chain_root(stream, at, roots)
            calls[origin(roots[at])].append(at)
    for start, values in sorted(calls.items()):
        if listing := _read(stream, start, values):
            yield listing


def _chain_root(stream: Stream, member: int, known: dict[int, int]) -> int:
    """Where the expression that `member` is called on begins."""
    while stream.text[member - 1] in _MEMBER:
        if member in known:
            return known[member]
        last = stream.before(member - 1)
        if stream.text[last] in ("(", "{"):
            last = before_template_arguments(stream, last - 1)
        member = max(stream.name_start(last), 0)
    return member


def _origin(stream: Stream, root: int) -> int:
    """For a variable, where the binding that it holds is made."""
    if stream.text[root + 1] not in _MEMBER:
        return root
    for at in reversed(stream.find_in(stream.text[root], range(root))):
        if stream.text[at + 1] == "=":
            return at + 2 + (stream.text[at + 2] == "new")
        if stream.text[at + 1] in ("(", "{") and stream.text[at - 1] not in _MEMBER:
            return stream.name_start(before_template_arguments(stream, at - 1))
    return root


def _constructor_arguments(stream: Stream, start: int) -> range | None:
    opener = stream.after_name(start)
    opener += stream.text[opener].isidentifier()
    is_declaration = stream.text[start - 1] in ("class", "struct", "public", ":")
    if opener == start or is_declaration or stream.text[opener] not in ("(", "{"):
        return None
    return stream.inside(opener)


def _read(stream: Stream, start: int, values: list[int]) -> Listing | None:
    arguments = _constructor_arguments(stream, start)
    maker = range(start, stream.after_name(start))
    bound_type = _first_template_argument(stream, maker)
    rows = [_row(stream, at) for at in values]
    listing = BindingListing(
        name=stream.spell(maker).replace(" < ", "<").replace(" >", ">"),
        first=first_token(stream, start),
        head_last=arguments.stop if arguments else max(start, maker.stop - 1),
        extent=range(start, max((row.extent.stop for row in rows), default=maker.stop)),
        rows=[row for row in rows if row.key],
        unread=list(_other_calls(stream, start)),
        subject=f"*({bound_type}*)0" if bound_type else "",
        bound_type=bound_type,
        bound_name=next(iter(expressions.strings_in(stream, arguments or range(0))), ""),
    )
    is_library = arguments is not None and any(map(stream.texts(maker).count, libraries.CLASSES))
    # Other classes have a `value`, such as JSON's `j.value("key", fallback)`.
    is_chained = any(stream.text[at - 2] == ")" for at in values[1:])
    says_enum = "enum" in lower_words(listing.name.partition("<")[0])
    listing.needs_binder = not (is_library or is_chained or says_enum)
    has_names = any(_NAME.fullmatch(row.key) for row in listing.rows)
    if not (has_names or (is_library and bound_type)) or (listing.needs_binder and not arguments):
        return None
    if arguments is None:
        listing.open_ended = "it adds to a binding that is made elsewhere"
    else:
        listing.takers = list(_takers(stream, start, has_values=bool(rows)))
    for row in rows:
        token = stream.text[row.extent.start + 3]
        if not row.key and looks_like_macro(token):
            listing.unknown_macro = token
        elif not row.key:
            listing.open_ended = _LOOP
    after = stream.text[listing.extent.stop if rows or not arguments else arguments.stop + 1]
    if looks_like_macro(after):
        listing.unknown_macro = after
    return listing


def _other_calls(stream: Stream, start: int) -> Iterator[range]:
    """The plain arguments of methods that are not known to add a member, and yet may."""
    at = stream.after_name(start)
    at = stream.after(at + 1 if stream.text[at].isidentifier() else at)
    while stream.text[at] in _MEMBER and stream.text[at + 2] == "(":
        if stream.text[at + 1] not in libraries.METHODS:
            arguments = stream.arguments(at + 2)
            yield from (each for each in arguments if expressions.name_in(stream, each))
        at = stream.after(at + 2)


def _first_template_argument(stream: Stream, name: range) -> str:
    if "<" not in stream.texts(name) or stream.text[name[-1]] not in (">", ">>"):
        return ""
    angle = stream.text.index("<", name.start)
    parts = stream.split(range(angle + 1, name.stop - 1))
    nested_close = " >" if stream.text[name[-1]] == ">>" and len(parts) == 1 else ""
    return stream.spell(parts[0]) + nested_close if parts else ""


def _row(stream: Stream, value: int) -> Row:
    extent = range(value - 1, stream.after(value + 1))
    arguments = stream.arguments(value + 1)
    if len(arguments) < 2:
        return Row(extent)
    is_literal = all('"' in word for word in stream.texts(arguments[0]))
    text = expressions.only_string(stream, arguments[0]) if is_literal else None
    return Row(extent, text=text).keyed(stream, arguments[1])


def _takers(stream: Stream, start: int, has_values: bool) -> Iterator[str]:
    """The functions that a binding is passed to; an empty name where it is returned or stored."""
    after_type = stream.after_name(start)
    if stream.text[after_type].isidentifier():
        uses = uses_of(stream, after_type)
    elif stream.text[start - 1] == "=":
        uses = uses_of(stream, start - 2)
    else:
        before = stream.text[start - 1]
        uses = [start] if before in ("(", ",") or (before == "return" and not has_values) else []
    library = stream.text[start] if stream.text[start + 1] == "::" else "std"
    return takers_at(stream, uses, library)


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
            yield caller, range(caller.after(at + 2), expressions.statement_end(caller, at))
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
    is_plain = any(
        expressions.is_integer_type(word) or word in ("bool", "string") for word in parameter
    )
    return parameter[-1].isidentifier() and not is_plain

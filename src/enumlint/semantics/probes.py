"""Declarations that make clang say what expressions mean at a place in a file.

The expressions go into a small enum that is inserted beside the site, and again in the scopes
around it: where an error elsewhere makes clang drop the inner one, an outer one still answers.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from enumlint.model.enums import Enum
from enumlint.model.locations import Location
from enumlint.semantics.rendering import Rewrite
from enumlint.syntax.dependencies import IMPLICIT_NAMES
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.tokens import Stream

PROBE = "enumlint_probe"
_START = attrgetter("start")
_PLAIN_NAME = re.compile(r"\w+(?:::\w+)*")


class Declared(NamedTuple):
    """Which variable a name means."""

    owner: str  # its class
    definition: Location | None


class Answer(NamedTuple):
    is_known: bool = False
    is_generic: bool = False  # it depends on a template parameter
    enum: Enum | None = None  # its type, or the enum whose enumerator it is
    enumerator: str | None = None
    value: int | None = None
    type_name: str = ""
    is_local: bool = False  # a parameter, a field or a function's variable
    made_from: tuple[Enum, str] | None = None  # an enumerator that its value is made from
    is_class: bool = False
    variable: Declared | None = None

    @classmethod
    def naming(cls, enum: Enum | None, name: str) -> "Answer":
        if enum is None:
            return cls()
        value = enum.values.get(name)
        return cls(True, enum=enum, enumerator=name, value=value, made_from=(enum, name))


@dataclass
class Probe:
    """The expressions asked at one place, by their number there."""

    number: int
    expressions: dict[str, int] = field(default_factory=dict)

    def text(self) -> str:
        members = (
            f"{PROBE}{self.number}_{index} = sizeof(({expression}), 0)"
            for expression, index in self.expressions.items()
        )
        return f" enum {PROBE}{self.number} {{ {', '.join(members)} }}; "


class ProbeScope(NamedTuple):
    """Where a site's names are looked up: the innermost scope first."""

    probes: list[Probe]
    qualifiers: list[str]  # what `A::B::f() {...}` brings into scope
    before_class: Probe | None  # for when clang drops the whole class around the site

    def attempts(self, expression: str) -> Iterator[tuple[Probe, str]]:
        for probe in self.probes[:-1]:
            yield probe, expression
        if _PLAIN_NAME.fullmatch(expression):
            for qualifier in self.qualifiers:
                yield self.probes[-1], qualifier + expression
        yield self.probes[-1], expression
        if self.before_class:
            yield self.before_class, expression


def names_behind(stream: Stream, index: int, expressions: Sequence[str]) -> set[str]:
    """The identifiers that the meaning of `expressions` can depend on."""
    names = set(IDENTIFIER.findall(" ".join(expressions)))
    first_uses = (_first_use(stream, name) for name in names)
    has_local = any(at < index and stream.is_declared_at(at) for at in first_uses)
    are_plain = not has_local and all(map(_PLAIN_NAME.fullmatch, expressions))
    local_enums = [at for at in stream.find_in("enum", range(index)) if stream.parent[at] >= 0]
    if are_plain and not local_enums and not stream.find("using"):
        # The probe after the declaration can answer, even if clang drops the body.
        head = stream.top_level(range(min(stream.enclosing(index), default=index)))
        return names.union(stream.text[at] for at in head)
    pending = set(names)
    for keyword in local_enums:
        pending.update(stream.texts(stream.until(range(keyword, index), (";", ")"))))
    for opener in stream.enclosing(index):
        # An error in the head of a loop or a function makes clang drop its body.
        pending.update(stream.texts(range(stream.statement_start(opener), opener)))
    names |= pending
    while pending:
        at = _first_use(stream, pending.pop())
        # What stands outside all brackets is the declaration's own name.
        if 0 < at < index and stream.parent[at] >= 0 and stream.is_declared_at(at):
            end = stream.until(range(at, index), (";", ")")).stop
            fresh = set(stream.texts(range(stream.statement_start(at), end))) - names
            names |= fresh
            pending |= fresh
    return names if are_plain else names | IMPLICIT_NAMES


def _first_use(stream: Stream, name: str) -> int:
    return next(iter(stream.find(name)), len(stream))


def anchors_of(stream: Stream, index: int) -> list[int]:
    """The tokens before which a declaration may stand; the last is just past the stream."""
    closes_block = stream.text[index] == "}" and stream.partner.get(index) in stream.blocks
    anchors = [index] if closes_block else []
    index = stream.partner[index] if closes_block else index
    while stream.parent[index := stream.statement_start(index)] >= 0:
        anchors.append(index)
        index = stream.parent[index]
    return [*dict.fromkeys(anchors[:1] + anchors[-1:]), len(stream)]


def probe_rewrites(stream: Stream, probes: dict[int, Probe]) -> Iterator[Rewrite]:
    """A macro invocation that a probe falls within is replaced by its expansion."""
    tokens, texts = stream.tokens, {at: probe.text() for at, probe in probes.items()}
    for start in {tokens[at].start for at in texts if at < len(tokens)}:
        first, stop = (find(tokens, start, key=_START) for find in (bisect_left, bisect_right))
        if any(at in texts for at in range(first + 1, stop)):
            written = (texts.get(at, "") + tokens[at].text for at in range(first, stop))
            yield Rewrite(start, tokens[first].end, " ".join(written))
        else:
            yield Rewrite(start, start, texts[first])
    yield Rewrite(tokens[-1].end, tokens[-1].end, ";" + texts[len(tokens)])

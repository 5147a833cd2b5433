"""Declarations that make clang say what expressions mean at a place in a file.

The expressions go into a small enum that is inserted beside the site, and again in the scopes
around it: where an error elsewhere makes clang drop the inner one, an outer one still answers.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from enumlint.model.enums import Enum
from enumlint.model.locations import Location

PROBE = "enumlint_probe"
PLAIN_NAME = re.compile(r"\w+(?:::\w+)*")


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


class Probe(Struct):
    """The expressions asked at one place, by their number there."""

    number: int
    expressions: dict[str, int] = {}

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
        if PLAIN_NAME.fullmatch(expression):
            for qualifier in self.qualifiers:
                yield self.probes[-1], qualifier + expression
        yield self.probes[-1], expression
        if self.before_class:
            yield self.before_class, expression

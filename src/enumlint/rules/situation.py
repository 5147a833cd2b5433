"""All that the judge may look at."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from msgspec import Struct

from enumlint.model.enums import Enum, Enumerator, Key
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.names import NAME_TABLE_ECHO, Affixes, lowered, unqualified
from enumlint.model.sites import Entry, Site, Traits
from enumlint.rules.checklist import Checklist, Tally
from enumlint.syntax.mentions import UseKind

_NAMESAKES = 0.6  # of its entries


class Use(Struct, frozen=True, array_like=True):
    kind: UseKind
    location: Location

    @property
    def produces(self) -> bool:
        return self.kind in ("returned", "passed")

    @property
    def counts(self) -> bool:
        return self.kind in ("size", "loop")


def is_produced(uses: Iterable[Use]) -> bool:
    return any(use.produces for use in uses)


class Context(Protocol):
    """What the rest of the project says. None of it is cheap."""

    def parsers_and_printers(self, enum: Enum) -> list["Situation"]:
        """The sites in any file that may have a string for most of its members."""

    def uses(self, enum: Enum, names: Collection[str]) -> dict[str, list[Use]]: ...

    def is_foreign(self, enum: Enum) -> bool: ...

    @property
    def warns_of_switches(self) -> bool | None:
        """What its build files say of -Wswitch, if anything."""

    def allows_partial_switches(self, enum: Enum) -> bool: ...

    def comment_on(self, member: Enumerator) -> str:
        """On its own line, and alone on the line above."""


@dataclass
class Situation:
    site: Site
    traits: Traits
    checklist: Checklist
    tally: Tally
    context: Context

    @property
    def is_parser(self) -> bool:
        return self.traits.direction == "to-member"

    @cached_property
    def uses_of_gaps(self) -> dict[str, list[Use]]:
        return self.context.uses(self.checklist.enum, self.tally.gaps)

    def stem(self, name: str) -> tuple[str, ...]:
        return lowered(self.checklist.affixes.stem(name))

    @cached_property
    def entries(self) -> dict[Key, list[Entry]]:
        """By the values that they handle."""
        keys_of = self.checklist.keys_of
        return grouped((key, entry) for entry in self.site.entries for key in keys_of(entry))

    @cached_property
    def results(self) -> list[str]:
        """The constant that each value yields, where it yields one."""
        return [own[-1].result for own in self.entries.values() if own[-1].result]

    @property
    def gives_strings(self) -> bool:
        return sum(each.startswith('"') for each in self.results) == len(self.entries)

    @cached_property
    def namesakes(self) -> Affixes | None:
        """If most members yield a constant of the same name, what those start and end with."""
        entries = (one for one in self.site.entries if one.name and one.result and not one.text)
        pairs = [(self.stem(each.name or ""), unqualified(each.result or "")) for each in entries]
        affixes = Affixes.shared_by(result for _, result in pairs)
        alike = sum("".join(own) == "".join(lowered(affixes.stem(other))) for own, other in pairs)
        return affixes if pairs and alike >= _NAMESAKES * len(pairs) else None

    @cached_property
    def strings(self) -> dict[Key, set[str]]:
        """Those that stand beside each value."""
        texts = {key: {each.text for each in own if each.text} for key, own in self.entries.items()}
        return {key: own for key, own in texts.items() if own}

    @cached_property
    def has_names(self) -> bool:
        """Whether most values have strings, and those echo their members."""
        if self.traits.is_positional:
            return self.traits.is_named
        named, is_echoed = self.strings, self.checklist.is_echoed
        echoed = sum(any(is_echoed(key, text) for text in named[key]) for key in named)
        return 2 * len(named) > len(self.entries) and echoed >= NAME_TABLE_ECHO * len(named)

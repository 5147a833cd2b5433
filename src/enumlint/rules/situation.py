"""All that the judge may look at: which values a site handles, and what the project says."""

from collections.abc import Collection, Iterable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Protocol

from msgspec import Struct

from enumlint.model import vocabulary
from enumlint.model.enums import Enum, Enumerator, Key
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.names import NAME_TABLE_ECHO, Affixes, echoes, lowered, squash, unqualified
from enumlint.model.sites import Entry, Site, Traits
from enumlint.syntax.mentions import UseKind

_NAMESAKES = 0.6  # of its entries


class Checklist:
    """An enum's real values, each under its first name that is no sentinel."""

    def __init__(self, enum: Enum, declared_sentinels: Collection[str] = ()) -> None:
        self.enum = enum
        members, sentinels = enum.enumerators, enum.sentinels
        self.by_name = enum.members
        unusable = (member.name for member in members if member.is_unusable)
        self.markers = sentinels.markers.union(unusable, declared_sentinels)
        self.nulls = sentinels.nulls - self.markers
        self.sentinels = self.markers | self.nulls
        self.aliases = grouped((member.key, member.name) for member in members)
        self.required: dict[Key, Enumerator] = {}
        self.optional: dict[Key, Enumerator] = {}  # null values, which only --strict asks for
        for member in members:
            if member.name not in self.markers and not member.is_mask:
                group = self.optional if member.name in self.nulls else self.required
                group.setdefault(member.key, member)
        for key in self.required.keys() & self.optional.keys():
            # `kDefault = kNone` is still the null value.
            del (self.required if self.required[key].is_derived else self.optional)[key]
        self.affixes = Affixes.shared_by(member.name for member in self.required.values())

    def key(self, name: str) -> Key:
        return self.by_name[name].key

    def keys_of(self, entry: Entry) -> list[Key]:
        if entry.value is not None and entry.last_value is not None:
            low, high = entry.value, entry.last_value
            return [key for key in self.aliases if isinstance(key, int) and low <= key <= high]
        if entry.name in self.by_name and entry.last_name in self.by_name:
            names = list(self.by_name)
            first, last = names.index(entry.name), names.index(entry.last_name)
            return list(map(self.key, names[first : last + 1]))
        if entry.name in self.by_name:
            return [self.by_name[entry.name].key]
        return [] if entry.value is None else [entry.value]

    def is_echoed(self, key: Key, text: str | None) -> bool:
        return any(echoes(text, name, self.affixes) for name in self.aliases.get(key, ()) if text)

    def is_name_of(self, name: str, text: str | None) -> bool:
        """Or of one of its aliases."""
        return self.is_echoed(self.key(name), text)

    def in_order(self, members: Iterable[Enumerator]) -> tuple[str, ...]:
        names = map(attrgetter("name"), members)
        return tuple(sorted(names, key=self.enum.places.__getitem__))


class Tally(NamedTuple):
    handled: tuple[str, ...]
    gaps: tuple[str, ...]
    strict_gaps: tuple[str, ...]  # the gaps again, with the null values that it lacks
    share: float  # of the members that have an entry or are gaps


def tally_of(site: Site, checklist: Checklist) -> Tally:
    traits = site.traits()
    listed = {key for entry in site.entries for key in checklist.keys_of(entry)}
    mentioned = set(map(checklist.key, site.mentioned)) - listed
    keys = listed | mentioned
    if traits.is_designated:
        keys |= {key for key in checklist.aliases if isinstance(key, int) and key < 0}
    kept_out = set(map(checklist.key, site.kept_out)) - keys
    gaps, null_gaps = (
        {key: member for key, member in group.items() if key not in keys and key not in kept_out}
        for group in (checklist.required, checklist.optional)
    )
    if default := traits.fallback.entry:
        for key in _served(default, null_gaps, checklist):
            del null_gaps[key]
        if served := _served(default, gaps, checklist):
            # "mix" echoes both MIX and HUB_MIX, and can stand for only one.
            del gaps[min(served, key=lambda key: len(gaps[key].name))]
        elif default.text and _stands_for_all(default.text, gaps.values(), checklist):
            gaps = {}
    handled = checklist.required.keys() - kept_out - gaps.keys()
    count = len(handled - mentioned)
    return Tally(
        checklist.in_order(checklist.required[key] for key in handled),
        checklist.in_order(gaps.values()),
        checklist.in_order([*gaps.values(), *null_gaps.values()]),
        count / max(1, count + len(gaps)),
    )


def unconditional(site: Site, gaps: Iterable[str]) -> list[str]:
    """The gaps that no inactive #if branch of the site names."""
    inactive = set(site.inactive_names)
    return [name for name in gaps if name not in inactive]


def _served(default: Entry, keys: Iterable[Key], checklist: Checklist) -> list[Key]:
    """Those for which the default branch yields the very enumerator, or its name."""
    text = default.text or unqualified(default.result or "")
    own = checklist.keys_of(default) if text or default.name else ()
    return [key for key in keys if key in own or (text and checklist.is_echoed(key, text))]


def _stands_for_all(text: str, gaps: Collection[Enumerator], checklist: Checklist) -> bool:
    """Whether the fallback's string abbreviates the one gap, or is a word that all share."""
    if vocabulary.is_placeholder(text):
        return False
    squashed, stems = squash(text), [lowered(checklist.affixes.stem(each.name)) for each in gaps]
    if len(gaps) == 1 and abbreviates(squashed, "".join(stems[0])):
        return True
    is_shared = all(squashed in stem or "".join(stem).startswith(squashed) for stem in stems)
    return is_shared and len(squashed) > 2


def abbreviates(short: str, whole: str) -> bool:
    """Whether it keeps the first letter and the order of some others, as `mul` and `wkend` do."""
    letters = iter(whole)
    return len(short) > 1 and short[0] == whole[:1] and all(letter in letters for letter in short)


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


class Situation(Struct, dict=True):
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

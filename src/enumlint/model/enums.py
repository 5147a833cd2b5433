"""Enums, their members, and how they differ from their earlier selves."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary, ref

from msgspec import Struct

from enumlint.model.locations import Location
from enumlint.model.names import Affixes, lower_words, lowered
from enumlint.model.vocabulary import (
    AGGREGATES,
    COUNTS,
    ENDS,
    LIMITS,
    NULLS,
    PADDING,
    PARTNERS,
    RANGE_ENDS,
    RANGE_OWNERS,
    RETIRED,
    SAYS_NOTHING,
    SIZES,
)

ANONYMOUS = "(anonymous)"


Key = int | str


class Enumerator(Struct, frozen=True, array_like=True, gc=False):
    name: str
    value: int | None  # None when it rests on something that could not be resolved
    location: Location
    is_mask: bool = False
    is_derived: bool = False  # its initialiser names another enumerator
    is_unusable: bool = False  # [[maybe_unused]] or unavailable
    is_explicit: bool = False  # it has an initialiser
    # An unknown value is `base + offset`, where `base` is what some member is written equal to.
    base: str = ""
    offset: int = 0
    conditions: tuple[str, ...] = ()  # of the #if branches around it, within its enum

    @property
    def key(self) -> Key:
        """The same for two members exactly when they are known to be aliases."""
        if self.value is None or self.base:
            return f"{self.base or self.name}+{self.offset}"
        return self.value


class Enum(Struct, frozen=True, cache_hash=True, weakref=True, dict=True):
    name: str
    location: Location
    enumerators: tuple[Enumerator, ...]
    is_scoped: bool = False
    is_truncated: bool = False  # part of its body could not be read
    inactive_names: tuple[str, ...] = ()  # the members that other configurations may add

    @property
    def identity(self) -> str:
        """The same for every variant that macros and #if branches make of one definition."""
        return f"{self.path}:{self.location.line}:{self.name}"

    @property
    def path(self) -> str:
        return self.location.path

    @cached_property
    def members(self) -> dict[str, Enumerator]:
        return {each.name: each for each in self.enumerators}

    @cached_property
    def values(self) -> Mapping[str, int | None]:
        return {each.name: each.value for each in self.enumerators}

    @cached_property
    def places(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(self.members)}

    @cached_property
    def affixes(self) -> Affixes:
        return Affixes.shared_by(self.members)

    @cached_property
    def sentinels(self) -> "Sentinels":
        return Sentinels(self.enumerators)


_shared: WeakKeyDictionary[Enum, ref[Enum]] = WeakKeyDictionary()


def shared(enum: Enum) -> Enum:
    """The first of its equals. Comparing one with itself takes no walk over its members."""
    return _shared.setdefault(enum, ref(enum))() or enum


class Sentinels:
    """`markers` are counts and ends; `nulls` stand for no value at all."""

    def __init__(self, members: Sequence[Enumerator]) -> None:
        self._members = members
        # The last member is left out, as a marker often breaks the pattern: NUM_COLORS.
        affixes = Affixes.shared_by(member.name for member in members[:-1])
        self._stems = {member.name: lowered(affixes.stem(member.name)) for member in members}
        self._names = {lower_words(member.name) for member in members}
        self._values = Counter(member.key for member in members)
        self._firsts = Counter(
            stem[0] for stem in self._stems.values() if len(stem) > 1 and stem[1:] != ("valid",)
        )
        self._lasts = Counter(stem[-1] for stem in self._stems.values() if len(stem) > 1)
        self._aggregate_count = sum("".join(stem) in AGGREGATES for stem in self._stems.values())
        self._has_public_names = 2 * sum(map(_is_private, members)) < len(members)
        self.nulls = {member.name for member in members if self._is_null(self._stems[member.name])}
        self.nulls.update(each.name for each in members[:1] if self._is_only_bad(each))
        self.markers: set[str] = set()
        at_end = True
        for index, member in reversed(list(enumerate(members))):
            is_alias = self._values[member.key] > 1
            if self._is_marker(index, at_end, is_alias):
                self.markers.add(member.name)
            elif not is_alias and member.name not in self.nulls:
                at_end = False

    def _is_null(self, stem: tuple[str, ...]) -> bool:
        if not stem:
            return False
        if "".join(stem) in NULLS or "".join(stem[-2:]) in NULLS:
            return True
        if RETIRED.fullmatch("".join(stem[-2:]) if stem[-1].isdigit() else stem[-1]):
            return True
        # `NONE_CACHEABLE` is something; `UNKNOWN_DEVICE` and `CAST_NONE` are not.
        leads = stem[0] in NULLS - {"none", "null"} and self._firsts[stem[0]] <= 1
        return leads or (stem[-1] in NULLS and self._lasts[stem[-1]] == 1)

    def _is_only_bad(self, member: Enumerator) -> bool:
        """`BadProfile` beside `CoreProfile` is no profile, but `BAD_FD` is a real error."""
        own = lower_words(member.name)
        others = {word for name in self._names - {own} for word in name}
        return set(own) - others == {"bad"}

    def _bounds_a_range(self, member: Enumerator) -> bool:
        """`lo_user` and `hi_user` mark off values that others may use."""
        parts = lower_words(member.name)
        ends = RANGE_ENDS.keys() & parts if RANGE_OWNERS.intersection(parts) else ()
        return any(self._has_counterpart(parts, word, RANGE_ENDS[word]) for word in ends)

    def _is_marker(self, index: int, at_end: bool, is_alias: bool) -> bool:
        member = self._members[index]
        stem = self._stems[member.name]
        if "sentinel" in stem or (_is_private(member) and self._has_public_names):
            return True
        if self._bounds_a_range(member):
            return True
        if is_alias and not (LIMITS | COUNTS).isdisjoint(stem):
            return True
        if not index or not (at_end or self._ends_a_run(index)):
            return False
        if len(stem) == 1 and self._aggregate_count > 1:  # `Max` beside `Sum` and `Avg`
            return False
        marking = COUNTS | ENDS | (SIZES | PADDING if at_end else set())
        return any(
            word in marking and self._marks(stem, place) and not self._has_partner(member, word)
            for place, word in enumerate(stem)
        )

    def _marks(self, stem: tuple[str, ...], place: int) -> bool:
        """A word that several members share in one position marks none of them."""
        word, chance = stem[place], 1 + len(self._members) // 50
        if len(stem) == 1:
            return True
        if place == len(stem) - 1:
            return self._lasts[word] <= chance and (word not in SIZES or stem[-2] == "enum")
        says_nothing = bool(SAYS_NOTHING.fullmatch(stem[-1]))
        if place == 0:
            return self._firsts[word] <= chance and (says_nothing or word not in SIZES)
        return says_nothing and word not in SIZES

    def _has_partner(self, member: Enumerator, word: str) -> bool:
        """`MAX` beside `MIN` is real, and so is `LoopEnd` beside `LoopBegin`."""
        parts = lower_words(member.name)
        return any(self._has_counterpart(parts, word, each) for each in PARTNERS.get(word, ()))

    def _has_counterpart(self, parts: tuple[str, ...], word: str, other: str) -> bool:
        return tuple(other if part == word else part for part in parts) in self._names

    def _ends_a_run(self, index: int) -> bool:
        """A marker within an enum follows its run directly, and the values jump after it."""
        before, value, after = (member.value for member in self._members[index - 1 : index + 2])
        return value is not None and before == value - 1 and after not in (None, value + 1)


def _is_private(member: Enumerator) -> bool:
    """`_SHIFT_` is a helper; `_2D` has its underscore only to be an identifier."""
    return member.name.startswith("_") and member.name.lstrip("_")[:1].isalpha()


class EarlierEnum(Struct, frozen=True, cache_hash=True):
    """What an earlier state knows of an enum. An old baseline has no order, values or path."""

    name: str
    members: tuple[tuple[str, int | None], ...]  # each with its value
    path: str = ""  # empty where it is not known
    inactive: tuple[str, ...] = ()  # the members under an #if that was not taken

    @classmethod
    def of(cls, enum: Enum) -> "EarlierEnum":
        members = tuple((each.name, each.value) for each in enum.enumerators)
        path = enum.path  # one outside the root differs between machines
        return cls(enum.name, members, "" if os.path.isabs(path) else path, enum.inactive_names)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.members)

    def real_values(self) -> dict[str, int | None]:
        """Without its counts and nulls."""
        sentinels = Sentinels([Enumerator(*each, Location("")) for each in self.members])
        unreal = sentinels.markers | sentinels.nulls
        return {name: value for name, value in self.members if name not in unreal}


class EnumChange(Struct, frozen=True):
    enum: Enum
    earlier: EarlierEnum | None  # None for a new enum
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    renamed: dict[str, str] = {}  # each new name or alias, with the member's earlier name
    renumbered: dict[str, tuple[int, int]] = {}  # each with its earlier and its present value
    added_inactive: tuple[str, ...] = ()  # under an #if that is not taken

    @property
    def is_empty(self) -> bool:
        return not (
            self.added or self.removed or self.renamed or self.renumbered or self.added_inactive
        )

    def gone(self) -> dict[str, str]:
        """Each real member's name that is no more, with its new name if it has one."""
        if not self.earlier or not (self.removed or self.renamed):
            return {}
        fates = dict.fromkeys(self.removed, "") | {old: new for new, old in self.renamed.items()}
        absent = self.earlier.real_values().keys() - self.enum.values.keys()
        return {old: new for old, new in fates.items() if old in absent}

    def fate_of(self, old: str) -> str:
        new = self.gone()[old]
        return f"is now called {new}" if new else f"was removed from {self.enum.name}"

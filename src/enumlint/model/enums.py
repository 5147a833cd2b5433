"""Enums and their members."""

from collections.abc import Mapping
from functools import lru_cache
from weakref import WeakKeyDictionary, ref

from msgspec import Struct

from enumlint.model.locations import Location
from enumlint.model.names import Affixes

ANONYMOUS = "(anonymous)"


Key = int | str


class Enumerator(Struct, frozen=True, array_like=True):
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
        return (
            f"{self.base or self.name}+{self.offset}"
            if self.value is None or self.base
            else self.value
        )


class Enum(Struct, frozen=True, cache_hash=True, weakref=True):
    name: str
    location: Location
    enumerators: tuple[Enumerator, ...]
    is_scoped: bool = False
    is_truncated: bool = False  # part of its body could not be read
    inactive_names: tuple[str, ...] = ()  # the members that other configurations may add

    @property
    def identity(self) -> str:
        """The same for every variant that macros and #if branches make of one definition."""
        return f"{self.location.path}:{self.location.line}:{self.name}"


@lru_cache(maxsize=256)
def values_by_name(enum: Enum) -> Mapping[str, int | None]:
    return {each.name: each.value for each in enum.enumerators}


@lru_cache(maxsize=256)
def members_by_name(enum: Enum) -> Mapping[str, Enumerator]:
    return {each.name: each for each in enum.enumerators}


@lru_cache(maxsize=256)
def places_by_name(enum: Enum) -> Mapping[str, int]:
    return {each.name: place for place, each in enumerate(enum.enumerators)}


@lru_cache(maxsize=256)
def affixes_of(enum: Enum) -> Affixes:
    return Affixes.shared_by(values_by_name(enum))


_shared: WeakKeyDictionary[Enum, ref[Enum]] = WeakKeyDictionary()


def shared(enum: Enum) -> Enum:
    """The first of its equals. Comparing one with itself takes no walk over its members."""
    return _shared.setdefault(enum, ref(enum))() or enum

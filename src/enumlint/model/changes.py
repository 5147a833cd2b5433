"""How an enum differs from its earlier self."""

import os

from msgspec import Struct

from enumlint.model.enums import Enum
from enumlint.model.locations import Location


class EarlierEnum(Struct, frozen=True, cache_hash=True):
    """What an earlier state knows of an enum. An old baseline has no order, values or path."""

    name: str
    members: tuple[tuple[str, int | None], ...]  # each with its value
    path: str = ""  # empty where it is not known

    @classmethod
    def of(cls, enum: Enum) -> "EarlierEnum":
        members = tuple((each.name, each.value) for each in enum.enumerators)
        path = enum.location.path  # one outside the root differs between machines
        return cls(enum.name, members, "" if os.path.isabs(path) else path)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.members)


class EnumChange(Struct, frozen=True):
    enum: Enum
    earlier: EarlierEnum | None  # None for a new enum
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    renamed: dict[str, str] = {}  # each new name or alias, with the member's earlier name
    renumbered: dict[str, tuple[int, int]] = {}  # each with its earlier and its present value


class Suggestion(Struct, frozen=True):
    """Something that may have to follow a change. It never fails a run."""

    kind: str  # "place" or "renumbered"
    location: Location
    enum: Enum
    enumerators: tuple[str, ...]
    message: str
    like: str = ""  # the old member that a place has, and that the first new one stands next to

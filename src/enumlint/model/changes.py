"""How an enum differs from its earlier self."""

import os

from msgspec import Struct

from enumlint.model.enums import Enum, Enumerator, Sentinels
from enumlint.model.locations import Location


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


class Suggestion(Struct, frozen=True):
    """Something that may have to follow a change. It never fails a run."""

    kind: str  # "place" or "renumbered"
    location: Location
    enum: Enum
    enumerators: tuple[str, ...]
    message: str
    like: str = ""  # the old member that a place has, and that the first new one stands next to

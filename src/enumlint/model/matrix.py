"""Members against the sites that handle them, for the `coverage` command."""

from typing import Literal

from msgspec import Struct

from enumlint.model.findings import Status
from enumlint.model.locations import Location

Cell = Literal["handled", "reported", "accepted", "missing", "optional", "unknown"]
State = Literal["reported", "accepted", "partial", "complete", "unchecked"]


class Member(Struct, frozen=True):
    name: str
    value: int | None
    role: Literal["value", "alias", "sentinel", "mask"]


class Column(Struct, frozen=True):
    kind: str
    name: str
    location: Location
    status: Status
    reason: str
    cells: tuple[Cell, ...]
    scope: str = ""  # the function or class around it
    messages: tuple[str, ...] = ()  # of its findings
    acceptances: tuple[str, ...] = ()  # what the user has accepted at it
    entries: dict[str, Location] = {}  # by member; those of a registry may be in other files

    def place_of(self, member: str) -> Location:
        """Its own, unless the member's entry is in another file."""
        entry = self.entries.get(member, self.location)
        return self.location if entry.path == self.location.path else entry

    def places(self) -> list[Location]:
        return [self.location, *self.entries.values()]

    @property
    def state(self) -> State:
        """The one heading that it is counted under."""
        if self.messages:
            return "reported"
        is_accepted = bool(self.acceptances) or "accepted" in self.cells
        return "accepted" if is_accepted and self.status != "unchecked" else self.status


class Matrix(Struct, frozen=True):
    kind: str
    name: str
    location: Location
    caption: str
    members: tuple[Member, ...]
    columns: tuple[Column, ...]
    messages: tuple[str, ...] = ()  # of the findings on the enum itself
    focus: int | None = None  # the one member that was asked for

    def count(self, state: State) -> int:
        return sum(column.state == state for column in self.columns)

    @property
    def has_findings(self) -> bool:
        return bool(self.messages or self.count("reported"))

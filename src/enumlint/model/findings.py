"""What the rules make of a site."""

from typing import Literal

from msgspec import Struct

from enumlint.model.enums import Enum
from enumlint.model.locations import Location, Position
from enumlint.model.names import listed
from enumlint.model.sites import Site

Status = Literal["complete", "partial", "unchecked"]
Severity = Literal["warning", "error"]
# These stand for a finding's members in its words, so that it can be narrowed to some of them.
NAMES = "\0"  # all of them
EACH = "\1"  # the only one, or "each"
THEM = "\2"  # "it" or "them"


class Related(Struct, frozen=True):
    location: Location
    message: str


class Finding(Struct, frozen=True, cache_hash=True):
    rule: str
    severity: Severity
    location: Location
    fact: str
    remedy: str
    site: Site | None = None
    enumerators: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    details: tuple[str, ...] = ()
    arrivals: tuple[Related, ...] = ()  # new enumerators that caused it
    end: Position | None = None  # None for the rest of the line
    # For each enumerator that is at fault only in some configurations, what sets those apart.
    circumstances: tuple[tuple[str, str], ...] = ()
    condition: str = ""
    needs_change: bool = False  # by default, it is reported only if a change brought it
    is_doubtful: bool = False  # so that it needs a change even if the user asks for its rule
    is_new: bool = False  # a change brought it

    @property
    def message(self) -> str:
        return self.filled("; ".join(filter(None, (self.fact, self.remedy))))

    @property
    def notes(self) -> list[str]:
        return list(map(self.filled, self.details))

    def filled(self, text: str) -> str:
        names = self.enumerators
        each, them = (names[0], "it") if len(names) == 1 else ("each", "them")
        return text.replace(NAMES, listed(names)).replace(EACH, each).replace(THEM, them)

    @property
    def all_related(self) -> tuple[Related, ...]:
        return *self.arrivals, *self.related


class Silenced(Struct, frozen=True):
    """A finding, or a part of one, that is not reported."""

    by: str
    finding: Finding
    is_accepted: bool  # by the user, rather than held back by a default


class Verdict(Struct, frozen=True):
    """What became of a site."""

    site: Site
    status: Status
    reason: str
    gaps: tuple[str, ...] = ()
    handled: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    strict_gaps: tuple[str, ...] = ()  # with the null values that only --strict asks for
    excused: tuple[str, ...] = ()  # by a directive
    is_ignored: bool = False
    found_elsewhere: tuple[str, ...] = ()  # gaps and faults that the first configuration lacks
    accepted: tuple[str, ...] = ()  # gaps that the earlier state accepts
    passed_over: tuple[str, ...] = ()  # members that lack an entry, and were judged no gaps
    evidence: tuple[str, ...] = ()
    silenced: tuple[Silenced, ...] = ()

    @property
    def reported(self) -> set[str]:
        """The members that its findings are about."""
        return {name for finding in self.findings for name in finding.enumerators}

    @property
    def acceptances(self) -> list[Silenced]:
        return [each for each in self.silenced if each.is_accepted]


class Suggestion(Struct, frozen=True):
    """Something that may have to follow a change. It never fails a run."""

    kind: str  # "place" or "renumbered"
    location: Location
    enum: Enum
    enumerators: tuple[str, ...]
    message: str
    like: str = ""  # the old member that a place has, and that the first new one stands next to

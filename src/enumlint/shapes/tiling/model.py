"""A tiling key as plain data. Values are kept as runs, since a range may be huge."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from msgspec import Struct

from enumlint.model.findings import Severity
from enumlint.model.locations import Location
from enumlint.model.sites import Site


class Run(Struct, frozen=True, order=True, array_like=True):
    """`low` to `high`, both included, with the names that the source gives them."""

    low: int
    high: int
    low_name: str = ""
    high_name: str = ""

    def __str__(self) -> str:
        low, high = self.low_name or str(self.low), self.high_name or str(self.high)
        return low if self.low == self.high else f"{low}..{high}"

    def narrowed(self, low: int, high: int) -> "Run":
        names = {self.high: self.high_name, self.low: self.low_name}
        return Run(low, high, names.get(low, ""), names.get(high, ""))


def without(runs: Iterable[Run], others: Iterable[Run]) -> list[Run]:
    left, holes = [], sorted(others)
    for run in runs:
        low = run.low
        for hole in holes:
            if low < hole.low <= run.high:
                left.append(run.narrowed(low, hole.low - 1))
            if hole.low <= run.high:
                low = max(low, hole.high + 1)
        if low <= run.high:
            left.append(run.narrowed(low, run.high))
    return left


def common(runs: Iterable[Run], others: Iterable[Run]) -> list[Run]:
    others = list(others)
    return [
        run.narrowed(max(run.low, other.low), min(run.high, other.high))
        for run in runs
        for other in others
        if run.low <= other.high and other.low <= run.high
    ]


class Clause(Struct, frozen=True):
    """One parameter's declaration, or its selector in a group."""

    name: str
    kind: str
    location: Location
    runs: tuple[Run, ...]
    is_open: bool = False  # some of its values could not be read
    bits: int | None = None
    tensor: str = ""  # the INPUT(i) or OUTPUT(i) that it is tied to


class Group(Struct, frozen=True):
    location: Location
    clauses: tuple[Clause, ...]
    is_open: bool = False  # a macro from an absent header may select more
    builds: tuple[str, ...] = ()  # groups in different builds may overlap

    def clause_of(self, parameter: str) -> Clause | None:
        return next((each for each in self.clauses if each.name == parameter), None)


class Fault(NamedTuple):
    rule: str
    location: Location
    message: str
    names: tuple[str, ...] = ()
    severity: Severity = "error"


class KeyDeclaration(Struct, frozen=True):
    name: str
    location: Location
    parameters: tuple[Clause, ...]
    known_prefix: int | None = None  # how many come before the first unknown macro, if any


class Selection(Struct, frozen=True):
    location: Location
    groups: tuple[Group, ...]
    is_open: bool = False


class Call(Struct, frozen=True):
    """The host packing a key."""

    name: str
    location: Location
    arguments: tuple[Run | None, ...]  # None where it is no constant
    is_open: bool = False


class TilingSite(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "tiling-key"

    # Its file's own; else those of its includes, the nearest first.
    declarations: tuple[KeyDeclaration, ...] = ()


class KeySite(TilingSite, frozen=True, kw_only=True):
    """A file's declaration of a key, its selection, or both."""

    declares: bool = False
    selection: Selection | None = None
    faults: tuple[Fault, ...] = ()
    unknown: tuple[str, ...] = ()  # macros from absent headers

    def matters_elsewhere(self) -> bool:
        return self.declares


class CallSite(TilingSite, frozen=True, kw_only=True):
    call: Call

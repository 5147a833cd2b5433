"""Finds each site's earlier self, by what it is and never by where it stands."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from enumlint.guard.changes import changes_between
from enumlint.guard.state import Record, State, enums_of, record_of, record_of_file, with_entry
from enumlint.model.enums import Enum
from enumlint.model.findings import Finding, Verdict
from enumlint.model.groups import grouped

_FEW_MEMBERS = 3  # with no more, one of them tells two sites apart


class _Stage(NamedTuple):
    fields: tuple[str, ...]
    needs_likeness: bool
    slack: int = 0  # members that may be treated differently, however small the enum


# A record that an earlier stage matches is spoken for, so a copy never inherits its gaps.
_STAGES = (
    _Stage(("kind", "path", "site", "enum"), False),
    _Stage(("kind", "site", "enum"), False),  # moved, or its file renamed
    _Stage(("kind", "path", "site"), True),  # its enum replaced, or no longer found
    _Stage(("kind", "path", "enum"), True),  # renamed
    _Stage(("kind", "enum"), True),
    _Stage(("kind", "site"), True),
    _Stage(("path", "enum"), True, slack=1),  # renamed or rewritten, and edited too
)


class Pairing:
    """Pairs each site and each other finding with the record that it had in an earlier state."""

    def __init__(
        self, state: State, verdicts: list[Verdict], others: list[Finding], enums: list[Enum]
    ) -> None:
        """`others` are the findings that belong to no site."""
        self.verdicts = verdicts
        self.enums = enums  # as their own files define them
        self.changes = changes_between(state.enums, (*self.enums, *enums_of(verdicts)))
        self.state = state.renamed(self.changes.values())
        self.members = self.state.members()
        self.current = [*map(record_of, verdicts), *map(record_of_file, others)]
        self.pairs: dict[int, int] = {}  # for an index in `current`, that of its earlier record
        for stage in _STAGES:
            self._match(stage)

    def earlier_record(self, index: int) -> Record | None:
        """`index` counts the verdicts, and then the other findings."""
        return self.state.records[self.pairs[index]] if index in self.pairs else None

    def needed(self) -> dict[int, dict[str, tuple[str, ...]]]:
        """By the same index, those of the earlier record's acceptances that still apply."""
        needed = {}
        for new, old in self.pairs.items():
            gaps = self.verdicts[new].gaps if new < len(self.verdicts) else ()
            found = self.current[new].accepted
            kept = {
                rule: tuple(name for name in names if name in found.get(rule, ()) or name in gaps)
                for rule, names in self.state.records[old].accepted.items()
            }
            needed[new] = {rule: names for rule, names in kept.items() if names}
        return needed

    def unneeded(self, is_covered: Callable[[str], bool]) -> int:
        """How many accepted entries no finding uses any more."""
        needed = {self.pairs[new]: each for new, each in self.needed().items()}
        return sum(
            len(names) - len(needed.get(old, {}).get(rule, ()))
            for old, record in enumerate(self.state.records)
            if is_covered(record.path)
            for rule, names in record.accepted.items()
        )

    def _match(self, stage: _Stage) -> None:
        key, records = attrgetter(*stage.fields), self.state.records
        taken = set(self.pairs.values())
        groups = grouped(
            (key(record), old) for old, record in enumerate(records) if old not in taken
        )
        options = [
            (self._distance(records[old], new), records[old].accepted != record.accepted, new, old)
            for new, record in enumerate(self.current)
            if new not in self.pairs
            for old in groups.get(key(record), ())
            if not stage.needs_likeness or self._is_like(records[old], new, stage)
        ]
        for *_, new, old in sorted(options):
            if new not in self.pairs and old not in taken:
                self.pairs[new] = old
                taken.add(old)

    def _distance(self, old: Record, index: int) -> int:
        """How many of the enumerators that both states know are treated differently."""
        if index >= len(self.verdicts):
            return 0
        verdict = self.verdicts[index]
        if old.handles:
            differing = with_entry(verdict).symmetric_difference(old.handles)
        else:
            differing = set(verdict.gaps).symmetric_difference(old.lacks)
        return len(differing & self.members[old.enum])

    def _is_like(self, old: Record, index: int, stage: _Stage) -> bool:
        new = self.current[index]
        enum = self.verdicts[index].site.enum if index < len(self.verdicts) else None
        if not enum or not old.enum:
            is_the_same = old.accepted == new.accepted and old.enum == new.enum
            return "path" in stage.fields and ("site" in stage.fields or is_the_same)
        shared = self.members[old.enum].intersection(enum.values)
        is_same_enum = 2 * len(shared) > len(enum.enumerators)
        slack = stage.slack if len(shared) > _FEW_MEMBERS else 0
        return is_same_enum and self._distance(old, index) <= max(len(shared) // 10, slack)

"""Finds each site's earlier self, by what it is and never by where it stands."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from enumlint.history.state import Record, State, record_of, record_of_file
from enumlint.model.findings import Finding, Verdict


class _Stage(NamedTuple):
    fields: tuple[str, ...]
    needs_likeness: bool


# A record that an earlier stage matches is spoken for, so a copy never inherits its gaps.
_STAGES = (
    _Stage(("kind", "path", "site", "enum"), False),
    _Stage(("kind", "site", "enum"), False),  # moved, or its file renamed
    _Stage(("kind", "path", "site"), True),  # its enum renamed, or no longer found
    _Stage(("kind", "path", "enum"), True),  # renamed
    _Stage(("kind", "enum"), True),
    _Stage(("kind", "site"), True),
)


class Pairing:
    """Pairs each site and each other finding with the record that it had in an earlier state."""

    def __init__(
        self, state: State, verdicts: list[Verdict], other_findings: list[Finding]
    ) -> None:
        self._state = state
        current: list[tuple[Record, Verdict | None]] = [
            (record_of(each), each) for each in verdicts
        ]
        current += [(record_of_file(each), None) for each in other_findings]
        self.current = [record for record, _ in current]
        self._pairs = _match(state, current)

    def earlier_record(self, index: int) -> Record | None:
        """`index` counts the verdicts, and then the other findings."""
        return self._state.records[self._pairs[index]] if index in self._pairs else None

    def needed(self, verdicts: list[Verdict]) -> dict[int, dict[str, tuple[str, ...]]]:
        """By the same index, those of the earlier record's acceptances that still apply."""
        needed = {}
        for new, old in self._pairs.items():
            gaps = verdicts[new].gaps if new < len(verdicts) else ()
            found = self.current[new].accepted
            kept = {
                rule: tuple(name for name in names if name in found.get(rule, ()) or name in gaps)
                for rule, names in self._state.records[old].accepted.items()
            }
            needed[new] = {rule: names for rule, names in kept.items() if names}
        return needed


def _match(earlier: State, current: Sequence[tuple[Record, Verdict | None]]) -> dict[int, int]:
    """The index of an earlier record, for each index in `current` that has one."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for stage in _STAGES:
        key = attrgetter(*stage.fields)
        groups = defaultdict(list)
        for old, record in enumerate(earlier.records):
            if old not in taken:
                groups[key(record)].append(old)
        options = [
            (_distance(earlier, earlier.records[old], record, verdict), new, old)
            for new, (record, verdict) in enumerate(current)
            if new not in pairs
            for old in groups.get(key(record), ())
            if not stage.needs_likeness
            or _is_like(earlier, earlier.records[old], record, verdict, stage)
        ]
        for _, new, old in sorted(options):
            if new not in pairs and old not in taken:
                pairs[new] = old
                taken.add(old)
    return pairs


def _distance(
    earlier: State, old: Record, new: Record, verdict: Verdict | None
) -> tuple[int, bool]:
    """How many of the enumerators that both states know are treated differently."""
    if verdict is None:
        return 0, old.accepted != new.accepted
    if old.handles:
        before, now = set(old.handles), set(verdict.handled)
    else:
        before, now = set(old.lacks), set(verdict.gaps)
    known = (before ^ now).intersection(earlier.enums.get(old.enum, ()))
    return len(known), old.accepted != new.accepted


def _is_like(
    earlier: State, old: Record, new: Record, verdict: Verdict | None, stage: _Stage
) -> bool:
    if verdict is None or not verdict.site.enum or not old.enum:
        return {"path", "site"} <= set(stage.fields) or (
            "path" in stage.fields and old.accepted == new.accepted and old.enum == new.enum
        )
    members = {each.name for each in verdict.site.enum.enumerators}
    shared = members.intersection(earlier.enums.get(old.enum, ()))
    return (
        2 * len(shared) > len(members)
        and _distance(earlier, old, new, verdict)[0] <= len(shared) // 10
    )

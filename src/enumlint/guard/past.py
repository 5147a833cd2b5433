"""Finds each site's earlier self, by what it is and never by where it stands."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from enumlint.guard.changes import changes_between
from enumlint.guard.state import Record, State, enums_of, record_of, record_of_file, with_entry
from enumlint.model.enums import Enum
from enumlint.model.findings import Finding, Verdict
from enumlint.model.groups import grouped
from enumlint.model.sites import Site
from enumlint.project.graph import Project
from enumlint.syntax.lexer import split_words

_FEW_MEMBERS = 3  # with no more, one of them tells two sites apart
_Gains = dict[int, set[str]]  # by the index of a site, the entries that it did not have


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
        groups = grouped((key(each), old) for old, each in enumerate(records) if old not in taken)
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


class Past(Struct):
    records: list[Record]  # none for a site that was not known, and two during a merge
    added: set[str] = set()  # to its enum
    old_gaps: set[str] = set()  # the members that had no entry there
    handed_on: set[str] = set()  # to the other parts of a split site
    removed: tuple[str, ...] = ()  # from its enum


def as_one(pasts: Sequence[Past]) -> Past:
    """During a merge a site has a past on each side, and what either had is not new."""
    known = [each for each in pasts if each.records] or pasts
    return Past(
        [record for each in known for record in each.records],
        set().union(*(each.added for each in known)),
        set().union(*(each.old_gaps for each in known)),
        set().union(*(each.handed_on for each in known)),
        known[0].removed,
    )


def pasts_of(pairing: Pairing, edited: set[str] | None, project: Project) -> list[Past]:
    """One for each verdict. Without `edited`, any file may have been."""
    pasts = []
    for index, verdict in enumerate(pairing.verdicts):
        is_edited = edited is None or verdict.site.stands_in(edited)
        pasts.append(_past(pairing, pairing.earlier_record(index), verdict, is_edited))
    _follow_splits(pairing, pasts, project)
    _follow_merges(pairing, pasts)
    return pasts


def _past(pairing: Pairing, record: Record | None, verdict: Verdict, is_edited: bool) -> Past:
    enum = verdict.site.enum
    if enum is None:
        return Past([record] if record else [])
    change, members = pairing.changes[enum], enum.members
    if record and record.status == "unchecked" and not change.earlier:
        return Past([record], old_gaps=set(members))  # its enum may only have come within reach
    added = set(change.added)
    if record is None:
        return Past([], added, set() if is_edited else members.keys() - added)
    # An entry counts under every name of its value.
    had = {members[name].key for name in record.with_entry(members.keys() - added) & members.keys()}
    without_entry = {name for name, member in members.items() if member.key not in had}
    old_gaps = (without_entry - added).union(record.lacks)
    # A name that took another's place and not its entry is no mere renaming.
    replacing = change.renamed.keys() & set(verdict.gaps) - old_gaps
    return Past([record], added | replacing, old_gaps, removed=change.removed)


def _follow_splits(pairing: Pairing, pasts: list[Past], project: Project) -> None:
    """Entries that went from one site to others are not lost, and those others are not new."""
    verdicts, owners = pairing.verdicts, {old: new for new, old in pairing.pairs.items()}
    gains: dict[str, _Gains] = defaultdict(dict)
    for index, (verdict, past) in enumerate(zip(verdicts, pasts, strict=True)):
        if (enum := verdict.site.enum) and verdict.site.gap_rule:
            own = with_entry(verdict) - past.added
            if gained := own & past.old_gaps if past.records else own:
                gains[enum.name][index] = gained
    for old, record in enumerate(pairing.state.records):
        owner = owners.get(old)
        if record.enum not in gains or owner in gains[record.enum]:
            continue
        if owner is not None and not verdicts[owner].site.gap_rule:
            continue
        parts = set(_parts(pairing, record, owner, gains[record.enum], project))
        if not parts:
            continue
        lead = min(parts) if owner is None else owner
        pasts[lead] = _past(pairing, record, verdicts[lead], is_edited=True)
        for index in parts - {lead}:
            pasts[lead].handed_on |= with_entry(verdicts[index])
            if not pasts[index].records:
                pasts[index] = Past([record], old_gaps=set(verdicts[index].strict_gaps))


def _follow_merges(pairing: Pairing, pasts: list[Past]) -> None:
    """A new site that has just the entries of several deleted ones has their gaps too."""
    paired, deleted = set(pairing.pairs.values()), defaultdict(list)
    for old, record in enumerate(pairing.state.records):
        if old not in paired:
            deleted[record.enum].append(record.with_entry(pairing.members[record.enum]))
    for verdict, past in zip(pairing.verdicts, pasts, strict=True):
        if (enum := verdict.site.enum) and not past.records:
            own = with_entry(verdict) - past.added
            if own and own == set().union(*filter(own.issuperset, deleted[enum.name])):
                past.old_gaps = enum.values.keys() - past.added


def _parts(
    pairing: Pairing, record: Record, owner: int | None, gains: _Gains, project: Project
) -> Iterator[int]:
    """The sites that gained only what this one gave up. If it is gone, they must have it all."""
    had = record.with_entry(pairing.members[record.enum])
    if owner is None:
        parts = {index: gained for index, gained in gains.items() if gained <= had}
        enums = filter(None, (pairing.verdicts[index].site.enum for index in parts))
        remaining = had.intersection(name for enum in enums for name in enum.values)
        yield from parts if remaining <= set().union(*parts.values()) else ()
        return
    site = pairing.verdicts[owner].site
    lost = had - with_entry(pairing.verdicts[owner])
    for index, gained in gains.items():
        if gained <= had and gained <= lost | _sent_to(pairing.verdicts[index].site, site, project):
            yield index


def _sent_to(part: Site, site: Site, project: Project) -> set[str | None]:
    """The members whose arms at `site` call the function of `part`."""
    function, sent, labels = part.name.rpartition("::")[2], set[str | None](), []
    for entry in site.entries:
        labels.append(entry.name)
        arm = project.text(entry.location.path).source.code[slice(*entry.span or (0, 0))].rstrip()
        if function in split_words(arm):
            sent.update(labels)
        if not arm.endswith(":"):
            labels = []
    return sent

"""What each site was in an earlier state: which of its gaps are old, and which members are new."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from enumlint.guard.matching import Pairing
from enumlint.guard.state import Record, with_entry
from enumlint.model.findings import Verdict
from enumlint.model.sites import Site
from enumlint.project.graph import Project
from enumlint.syntax.lexer import split_words

_Gains = dict[int, set[str]]  # by the index of a site, the entries that it did not have


@dataclass
class Past:
    records: list[Record]  # none for a site that was not known, and two during a merge
    added: set[str] = field(default_factory=set)  # to its enum
    old_gaps: set[str] = field(default_factory=set)  # the members that had no entry there
    handed_on: set[str] = field(default_factory=set)  # to the other parts of a split site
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
        arm = project.texts.source(entry.location.path).code[slice(*entry.span or (0, 0))].rstrip()
        if function in split_words(arm):
            sent.update(labels)
        if not arm.endswith(":"):
            labels = []
    return sent

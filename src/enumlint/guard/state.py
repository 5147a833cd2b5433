"""What is remembered of a run, to compare a later one with. It holds no line numbers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model.enums import EarlierEnum, Enum, EnumChange
from enumlint.model.findings import Finding, Verdict
from enumlint.model.groups import grouped

LISTS = ("lacks", "handles", "skips")  # the fields of a record that name members


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    path: str
    site: str
    kind: str  # a site's kind, or "file" for findings that belong to no site
    status: Literal["whole", "partial", "unchecked"]
    enum: str = ""
    # Only the shorter of these is kept. It tells apart two sites with the same name.
    lacks: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()
    accepted: dict[str, tuple[str, ...]] = {}
    skips: tuple[str, ...] = ()  # the members that have no entry, and are no gaps

    def is_guarded(self, excused: Collection[str] = ()) -> bool:
        """Whether it was complete, but for gaps that are accepted or ignored by name."""
        known = set(excused).union(*self.accepted.values())
        return self.status == "whole" or (bool(self.lacks) and known.issuperset(self.lacks))

    def with_entry(self, members: Iterable[str]) -> set[str]:
        """Those of its enum's earlier members that it had an entry for."""
        if self.status == "unchecked":
            return set()
        return set(self.handles or members).difference(self.lacks, self.skips)


class State(Struct, frozen=True):
    enums: tuple[EarlierEnum, ...] = ()
    records: tuple[Record, ...] = ()
    baseline_format: int = 0  # none for a commit

    @property
    def lists_every_site(self) -> bool:
        """Since format 2, a baseline leaves out the sites that have only a few members."""
        return self.baseline_format < 2

    def members(self) -> dict[str, set[str]]:
        """By their enum's name."""
        members: dict[str, set[str]] = defaultdict(set)
        for enum in self.enums:
            members[enum.name].update(enum.names)
        return members

    def renamed(self, changes: Iterable[EnumChange]) -> "State":
        """With each enum and member under its present name."""
        pairs = [(each.earlier.name, each) for each in changes if each.earlier]
        affected = {name for name, each in pairs if each.renamed or each.enum.name != name}
        renamed = grouped((name, each) for name, each in pairs if name in affected)

        def of_enum(enum: EarlierEnum) -> EarlierEnum:
            if not (own := renamed.get(enum.name)):
                return enum
            members = tuple((name, None) for name in _present_names(own, enum.names))
            return replace(enum, name=own[0].enum.name, members=members)

        def of_record(record: Record) -> Record:
            if not (own := renamed.get(record.enum)):
                return record
            lists = {key: _present_names(own, getattr(record, key)) for key in LISTS}
            accepted = {rule: _present_names(own, names) for rule, names in record.accepted.items()}
            return replace(record, enum=own[0].enum.name, accepted=accepted, **lists)

        enums, records = map(of_enum, self.enums), map(of_record, self.records)
        return replace(self, enums=tuple(enums), records=tuple(records))


def _present_names(changes: list[EnumChange], names: Iterable[str]) -> tuple[str, ...]:
    """Several enums may share a name. An old member stays while one of them still has it."""
    earlier = set(names)
    renamed = [pair for each in changes for pair in each.renamed.items() if pair[1] in earlier]
    gone = {old for _, old in renamed if all(old not in each.enum.values for each in changes)}
    return tuple(sorted((earlier - gone).union(new for new, _ in renamed)))


def identities(finding: Finding) -> tuple[str, ...]:
    """What a finding is accepted by: its enumerators; if it has none, its rule alone."""
    return finding.enumerators or ("*",)


def with_entry(verdict: Verdict) -> set[str]:
    """The members that have an entry of their own at the site."""
    names = verdict.site.names
    if any(not each.name or each.last_value is not None for each in verdict.site.entries):
        # Slots, numbers and ranges stand for members that they do not name.
        names.update(set(verdict.handled).difference(verdict.site.mentioned))
    return names


def record_of(verdict: Verdict, accepted: dict[str, tuple[str, ...]] | None = None) -> Record:
    """By default, it accepts the verdict's own findings."""
    site = verdict.site
    accepted = accepted_by(verdict.findings) if accepted is None else accepted
    is_explained = set(verdict.excused).union(*accepted.values()).issuperset(verdict.gaps)
    record = Record(
        site.path,
        "::".join(filter(None, [site.scope, site.name])),
        site.kind,
        "whole" if verdict.status == "complete" else verdict.status,
        site.enum.name if site.enum else "",
        tuple(sorted(verdict.gaps)),
        accepted=accepted,
    )
    if not site.enum or not site.gap_rule or verdict.status == "unchecked":
        return record
    own = with_entry(verdict)
    if 0 < len(own) < len(verdict.gaps) and not is_explained:
        return replace(record, lacks=(), handles=tuple(sorted(own)))
    skips = site.enum.values.keys() - own - set(verdict.gaps)
    return replace(record, skips=tuple(sorted(skips)))


def record_of_file(finding: Finding) -> Record:
    accepted = accepted_by([finding])
    return Record(finding.location.path, finding.rule, "file", "unchecked", accepted=accepted)


def accepted_by(findings: Iterable[Finding]) -> dict[str, tuple[str, ...]]:
    names: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        names[finding.rule].update(identities(finding))
    return {rule: tuple(sorted(names[rule])) for rule in sorted(names)}


def enums_of(verdicts: Iterable[Verdict]) -> list[Enum]:
    return list(dict.fromkeys(each.site.enum for each in verdicts if each.site.enum))


def state_of(verdicts: list[Verdict], others: list[Finding], enums: Iterable[Enum] = ()) -> State:
    records = (*map(record_of, verdicts), *map(record_of_file, others))
    return State(tuple(map(EarlierEnum.of, (*enums_of(verdicts), *enums))), records)

"""What is remembered of a run, to compare a later one with. It holds no line numbers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

from enumlint.model.findings import Finding, Verdict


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

    def is_guarded(self, excused: Collection[str] = ()) -> bool:
        """Whether it was whole, but for gaps that are accepted or ignored by name."""
        known = set(excused).union(*self.accepted.values())
        return self.status == "whole" or (bool(self.lacks) and known.issuperset(self.lacks))


class State(Struct, frozen=True):
    enums: dict[str, tuple[str, ...]]
    records: tuple[Record, ...]
    lists_every_site: bool = True  # else it leaves out the partial ones that nothing guards
    is_first_format: bool = False  # written by rules that saw less than today's


def identities(finding: Finding) -> tuple[str, ...]:
    """What a finding is accepted by: its enumerators; if it has none, its rule alone."""
    return finding.enumerators or ("*",)


def record_of(verdict: Verdict) -> Record:
    site, accepted = verdict.site, _accepted(verdict.findings)
    is_explained = set(verdict.excused).union(*accepted.values()).issuperset(verdict.gaps)
    is_mostly_gaps = 0 < len(verdict.handled) < len(verdict.gaps) and not is_explained
    return Record(
        site.location.path,
        "::".join(filter(None, [site.scope, site.name])),
        site.kind,
        "whole" if verdict.status == "complete" else verdict.status,
        site.enum.name if site.enum else "",
        () if is_mostly_gaps else tuple(sorted(verdict.gaps)),
        tuple(sorted(verdict.handled)) if is_mostly_gaps else (),
        accepted,
    )


def record_of_file(finding: Finding) -> Record:
    return Record(
        finding.location.path, finding.rule, "file", "unchecked", accepted=_accepted([finding])
    )


def _accepted(findings: Iterable[Finding]) -> dict[str, tuple[str, ...]]:
    names: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        names[finding.rule].update(identities(finding))
    return {rule: tuple(sorted(names[rule])) for rule in sorted(names)}


def members_of(verdicts: list[Verdict]) -> dict[str, tuple[str, ...]]:
    """The members of each enum that has a site, by the enum's name."""
    members: dict[str, set[str]] = defaultdict(set)
    for enum in {verdict.site.enum for verdict in verdicts}:
        if enum:
            members[enum.name].update(each.name for each in enum.enumerators)
    return {name: tuple(sorted(names)) for name, names in members.items()}


def state_of(verdicts: list[Verdict], other_findings: list[Finding]) -> State:
    return State(
        members_of(verdicts), (*map(record_of, verdicts), *map(record_of_file, other_findings))
    )

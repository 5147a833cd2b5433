"""Keeps only what is new since earlier states, and reports sites that stopped being whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from enumlint.history.matching import Pairing
from enumlint.history.state import Record, State, identities
from enumlint.intent.checklist import unconditional
from enumlint.model.findings import Finding, Related, Verdict
from enumlint.model.names import listed
from enumlint.rules.gaps import gap_finding
from enumlint.rules.silencing import keeping
from enumlint.rules.unchecked import unchecked_finding
from enumlint.rules.wording import narrowed

_WAS_WHOLE = "it was whole before"
_EARLIER = "the baseline, or the earlier commit"


class Comparison(NamedTuple):
    verdicts: list[Verdict]
    other_findings: list[Finding]
    unneeded: int  # accepted entries that no finding uses any more


def compare(
    states: Sequence[State],
    verdicts: list[Verdict],
    other_findings: list[Finding],
    is_covered: Callable[[str], bool],
) -> Comparison:
    """During a merge there are several states, and what any of them had is not new."""
    pairings = [Pairing(state, verdicts, other_findings) for state in states]

    def records(index: int) -> list[Record]:
        return list(filter(None, (pairing.earlier_record(index) for pairing in pairings)))

    others = (
        _unaccepted(each, records(index))
        for index, each in enumerate(other_findings, len(verdicts))
    )
    accepted = (each.accepted for each in states[0].records if is_covered(each.path))
    still_needed = (
        each
        for index, each in pairings[0].needed(verdicts).items()
        if is_covered(records(index)[0].path)
    )
    return Comparison(
        [_since(states, records(index), verdict) for index, verdict in enumerate(verdicts)],
        list(filter(None, others)),
        _count(accepted) - _count(still_needed),
    )


def _count(acceptances: Iterable[dict[str, tuple[str, ...]]]) -> int:
    return sum(len(names) for accepted in acceptances for names in accepted.values())


def _unaccepted(finding: Finding, records: list[Record]) -> Finding | None:
    accepted = {name for record in records for name in record.accepted.get(finding.rule, ())}
    return None if accepted.issuperset(identities(finding)) else narrowed(finding, accepted)


def _since(states: Sequence[State], records: list[Record], verdict: Verdict) -> Verdict:
    if verdict.is_ignored:
        return verdict
    if verdict.status == "unchecked":
        return _unchecked_since(states, records, verdict)
    if not records:
        return verdict
    had_findings = bool(verdict.findings)
    findings = list(filter(None, (_unaccepted(each, records) for each in verdict.findings)))
    verdict = keeping(verdict, findings, _EARLIER)
    accepted = {name for each in records for names in each.accepted.values() for name in names}
    verdict = replace(verdict, accepted=tuple(name for name in verdict.gaps if name in accepted))
    is_broken = verdict.status == "partial" and any(
        each.is_guarded(verdict.excused) for each in records
    )
    if is_broken:
        findings = _broken(verdict, findings, {name for each in records for name in each.lacks})
    known = {
        name for state in states for each in records for name in state.enums.get(each.enum, ())
    }
    findings = [_with_arrivals(each, known) for each in findings]
    if findings and is_broken:
        return replace(
            verdict,
            findings=tuple(findings),
            reason=_WAS_WHOLE,
            evidence=("was-whole", *verdict.evidence),
        )
    if had_findings and not findings:
        return replace(verdict, reason=f"accepted earlier; {verdict.reason}")
    return replace(verdict, findings=tuple(findings))


def _unchecked_since(states: Sequence[State], records: list[Record], verdict: Verdict) -> Verdict:
    if any(each.status == "unchecked" for each in records):
        return keeping(verdict, (), _EARLIER)
    names = {entry.name for entry in verdict.site.entries}
    is_of_known_enum = names and any(
        names.issubset(members)
        for state in states
        if not state.lists_every_site
        for members in state.enums.values()
    )
    if not records and not is_of_known_enum:
        return verdict
    return replace(
        verdict,
        findings=(unchecked_finding(verdict.site, f"{verdict.reason} (it was checked before)"),),
    )


def _broken(verdict: Verdict, findings: list[Finding], old_gaps: set[str]) -> list[Finding]:
    """A new gap at a site that was whole is reported whatever the site looks like."""
    site = verdict.site
    gaps = [
        name
        for name in unconditional(site, verdict.gaps)
        if name not in verdict.excused and name not in old_gaps
    ]
    reported = {name for each in findings for name in each.enumerators}
    if (
        reported.issuperset(gaps)
        or not site.gap_rule
        or site.is_selection()
        or site.why_open_ended()
    ):
        return [
            _with_suffix(each, f"; {_WAS_WHOLE}")
            if each.location == site.location and gaps
            else each
            for each in findings
        ]
    return [
        gap_finding(site, gaps, _WAS_WHOLE),
        *(each for each in findings if each.rule != site.gap_rule),
    ]


def _with_arrivals(finding: Finding, known: set[str]) -> Finding:
    arrivals = tuple(_arrivals(finding, known))
    if not arrivals:
        return finding
    names = [name for name in finding.enumerators if name not in known]
    suffix = f"; {listed(names)} {'is' if len(names) == 1 else 'are'} new"
    return replace(_with_suffix(finding, suffix), arrivals=arrivals)


def _arrivals(finding: Finding, known: set[str]) -> Iterator[Related]:
    enum = finding.site.enum if finding.site else None
    for member in enum.enumerators if enum and known else ():
        if member.name in finding.enumerators and member.name not in known:
            yield Related(member.location, f"{member.name} arrived here")


def _with_suffix(finding: Finding, suffix: str) -> Finding:
    return replace(finding, message=finding.message + suffix, template="")

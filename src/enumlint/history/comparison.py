"""Keeps the findings that a change brought, and adds those that only a change can show."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from enumlint.history.guard import guarded_gaps, why_guarded
from enumlint.history.past import Past
from enumlint.history.state import Record, State, identities
from enumlint.model.enums import members_by_name
from enumlint.model.findings import Finding, Related, Verdict
from enumlint.model.names import listed
from enumlint.rules.gaps import gap_finding
from enumlint.rules.silencing import keeping
from enumlint.rules.unchecked import unchecked_finding
from enumlint.rules.wording import narrowed

EARLIER = "the baseline, or the earlier commit"


def unaccepted(
    finding: Finding, records: Sequence[Record], old_gaps: Collection[str] = ()
) -> Finding | None:
    known = {name for record in records for name in record.accepted.get(finding.rule, ())}
    known.update(old_gaps)
    return None if known.issuperset(identities(finding)) else narrowed(finding, known)


def since(verdict: Verdict, pasts: Sequence[Past], state: State, keeps_old: bool) -> Verdict:
    """During a merge a site has several pasts, and what any of them had is not new.

    With `keeps_old`, the findings of the snapshot stay beside those of the change.
    """
    records = [each.record for each in pasts if each.record]
    if verdict.is_ignored:
        return verdict
    if verdict.status == "unchecked":
        return _unchecked_since(verdict, records, state, keeps_old)
    past = _as_one(pasts)
    no_news = (past.old_gaps | past.handed_on).intersection(verdict.strict_gaps + verdict.gaps)
    new = {each: unaccepted(each, records, no_news) for each in verdict.findings}
    if keeps_old:
        findings = [_on_a_change(each, past) if new[each] else each for each in new]
    else:
        findings = [_on_a_change(each, past) for each in new.values() if each]
        verdict = keeping(verdict, filter(None, new.values()), EARLIER)
        accepted = {name for each in records for names in each.accepted.values() for name in names}
        verdict = replace(verdict, accepted=tuple(filter(accepted.__contains__, verdict.gaps)))
    gaps = guarded_gaps(verdict, past, is_known=bool(records) or state.is_baseline)
    if gaps:
        return _guarded(replace(verdict, findings=tuple(findings)), gaps, past)
    reason = f"accepted earlier; {verdict.reason}" if new and not findings else verdict.reason
    return replace(verdict, findings=tuple(findings), reason=reason)


def _as_one(pasts: Sequence[Past]) -> Past:
    known = [each for each in pasts if each.record] or pasts
    return Past(
        max((each.record for each in known), key=lambda each: bool(each and each.is_guarded())),
        set().union(*(each.added for each in known)),
        set().union(*(each.old_gaps for each in known)),
        set().union(*(each.handed_on for each in known)),
    )


def _guarded(verdict: Verdict, gaps: list[str], past: Past) -> Verdict:
    """Reports `gaps`, whatever the site looks like."""
    site, (evidence, reason) = verdict.site, why_guarded(verdict, past)
    findings = list(verdict.findings)
    reported = {name for each in findings for name in each.enumerators}
    if not reported.issuperset(gaps):
        own = next((each for each in findings if each.rule == site.gap_rule), None)
        names = {*gaps, *(own.enumerators if own else ())}
        in_order = [name for name in members_by_name(site.enum) if name in names]
        findings = [
            _on_a_change(gap_finding(site, in_order, reason), past),
            *(each for each in findings if each is not own),
        ]
    return replace(
        verdict, findings=tuple(findings), reason=reason, evidence=(evidence, *verdict.evidence)
    )


def _on_a_change(finding: Finding, past: Past) -> Finding:
    enum = finding.site.enum if finding.site else None
    names = [name for name in finding.enumerators if name in past.added]
    if not enum or not names or len(past.added) == len(enum.enumerators):
        return replace(finding, is_new=True)
    members = members_by_name(enum)
    return replace(
        finding,
        is_new=True,
        message=f"{finding.message}; {listed(names)} {'is' if len(names) == 1 else 'are'} new",
        template="",
        arrivals=tuple(Related(members[name].location, f"{name} arrived here") for name in names),
    )


def _unchecked_since(
    verdict: Verdict, records: list[Record], state: State, keeps_old: bool
) -> Verdict:
    if any(each.status == "unchecked" for each in records):
        return verdict if keeps_old else keeping(verdict, (), EARLIER)
    names = {entry.name for entry in verdict.site.entries}
    is_of_known_enum = (
        names and state.is_baseline and any(names.issubset(each.names) for each in state.enums)
    )
    if not records and not is_of_known_enum:
        return verdict
    finding = unchecked_finding(verdict.site, f"{verdict.reason} (it was checked before)")
    return replace(verdict, findings=(replace(finding, is_new=True),))

"""Keeps the findings that a change brought, and adds those that only a change can show."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from enumlint.history.guard import Guard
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


def since(guard: Guard, state: State, keeps_old: bool) -> Verdict:
    """With `keeps_old`, the findings of the snapshot stay beside those of the change."""
    verdict, past, records = guard.verdict, guard.past, guard.past.records
    if verdict.is_ignored:
        return verdict
    if verdict.status == "unchecked":
        return _unchecked_since(verdict, records, state, keeps_old)
    no_news = (past.old_gaps | past.handed_on).intersection(verdict.strict_gaps + verdict.gaps)
    new = {each: unaccepted(each, records, no_news) for each in verdict.findings}
    if keeps_old:
        findings = [
            _on_a_change(part if each.needs_change else each, past) if part else each
            for each, part in new.items()
        ]
    else:
        findings = [_on_a_change(each, past) for each in new.values() if each]
        verdict = keeping(verdict, filter(None, new.values()), EARLIER)
        accepted = {name for each in records for names in each.accepted.values() for name in names}
        verdict = replace(verdict, accepted=tuple(filter(accepted.__contains__, verdict.gaps)))
    # The author of a new site knew the new members. A baseline may only have left the site out.
    if (records or not state.lists_every_site) and guard.reported:
        return _guarded(replace(verdict, findings=tuple(findings)), guard)
    reason = f"accepted earlier; {verdict.reason}" if new and not findings else verdict.reason
    return replace(verdict, findings=tuple(findings), reason=reason)


def _guarded(verdict: Verdict, guard: Guard) -> Verdict:
    """Reports its new gaps, whatever the site looks like."""
    past, gaps = guard.past, guard.reported
    site, (evidence, reason) = verdict.site, guard.why()
    findings = list(verdict.findings)
    reported = {name for each in findings for name in each.enumerators}
    if names := set(gaps) - reported:
        for each in verdict.findings:
            if each.rule == site.gap_rule and set(each.enumerators).issubset(verdict.gaps):
                names.update(each.enumerators)
                findings.remove(each)
        in_order = [name for name in members_by_name(site.enum) if name in names]
        findings.insert(0, _on_a_change(gap_finding(site, in_order, reason), past))
    return replace(
        verdict, findings=tuple(findings), reason=reason, evidence=(evidence, *verdict.evidence)
    )


def _on_a_change(finding: Finding, past: Past) -> Finding:
    """Marks it as new, and says which new members brought it."""
    site, finding = finding.site, replace(finding, is_new=True)
    if not site or not site.enum or len(past.added) == len(site.enum.enumerators):
        return finding
    members = members_by_name(site.enum)
    names = [name for name in finding.enumerators if name in past.added]
    suffix = f"; {listed(names)} {'is' if len(names) == 1 else 'are'} new"
    if not names and site.traits().is_positional and finding.rule == site.gap_rule:
        # Slots without names show only that the last member has none.
        names = [name for name in members if name in past.added]
        suffix = f"; the slots are shifted by the new {listed(names)}"
        if not names and past.removed:
            return replace(
                finding, message=f"{finding.message}; the change removed {listed(past.removed)}"
            )
        finding = replace(finding, enumerators=(*names, *finding.enumerators))
    if not names:
        return finding
    arrivals = tuple(Related(members[name].location, f"{name} arrived here") for name in names)
    return replace(finding, message=finding.message + suffix, template="", arrivals=arrivals)


def _unchecked_since(
    verdict: Verdict, records: list[Record], state: State, keeps_old: bool
) -> Verdict:
    if any(each.status == "unchecked" for each in records):
        return verdict if keeps_old else keeping(verdict, (), EARLIER)
    names = {entry.name for entry in verdict.site.entries}
    is_of_known_enum = (
        names
        and not state.lists_every_site
        and any(names.issubset(each.names) for each in state.enums)
    )
    if not records and not is_of_known_enum:
        return verdict
    finding = unchecked_finding(verdict.site, f"{verdict.reason} (it was checked before)")
    return replace(verdict, findings=(replace(finding, is_new=True),))

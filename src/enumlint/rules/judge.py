"""Applies the rules to a site whose entries name their members."""

from typing import NamedTuple

from msgspec.structs import replace

from enumlint.intent.checklist import Checklist, tally_of, unconditional
from enumlint.intent.decision import Demand, Intent, decide
from enumlint.intent.situation import Context, Situation
from enumlint.model.findings import Verdict
from enumlint.model.sites import Site
from enumlint.rules import duplicates, wrong_names
from enumlint.rules.gaps import gap_finding, with_producer
from enumlint.rules.round_trips import printed_gaps, unreadable_names
from enumlint.rules.unchecked import unchecked, would_be_judged

COMPLETE = "it handles every enumerator"


class Terms(NamedTuple):
    """What a site is judged by."""

    checklist: Checklist | None  # None if its enum is not known
    demand: Demand
    context: Context


def judge(site: Site, terms: Terms) -> Verdict:
    checklist, demand, context = terms
    if checklist is None:
        can_be_mended = not site.problem or site.problem.can_be_mended
        return unchecked(site, bool(demand and can_be_mended) or would_be_judged(site))
    tally = tally_of(site, checklist)
    gaps = tally.strict_gaps if demand == "strict" else tally.gaps
    situation = Situation(site, site.traits(), checklist, tally, context)
    intent = decide(situation, demand, is_faulty=bool(gaps) and not site.problem)
    if site.problem and (gaps or checklist.enum.is_truncated):
        return unchecked(site, bool(demand) or intent.is_whole or would_be_judged(site))
    repeats = list(duplicates.repeats(site))
    repeated = [entry for entry, _ in repeats]
    findings = [duplicates.duplicate_finding(site, *pair) for pair in repeats]
    findings += [
        wrong_names.wrong_name_finding(site, each)
        for each in wrong_names.misnamed(site.entries, checklist, context)
        if each.entry not in repeated
    ]
    faulted = {each.location for each in findings}
    findings += [each for each in unreadable_names(situation) if each.location not in faulted]
    if intent.evidence in ((), ("subset",)) and (printed := printed_gaps(situation)):
        reason = "printed: its printer writes what it cannot read"
        intent = Intent(True, reason, ("printed",), frozenset(gaps) - set(printed), True)
    # One fault gives one finding: a row that was copied and half edited is a duplicate.
    reported = [
        name
        for name in (gaps if demand == "strict" else unconditional(site, gaps))
        if name not in intent.excused
        if not any(checklist.is_echoed(checklist.key(name), entry.text) for entry in repeated)
    ]
    if intent.is_whole and reported:
        found = with_producer(gap_finding(site, reported, intent.reason), situation)
        findings.insert(0, replace(found, needs_change=intent.needs_change))
    return Verdict(
        site,
        "partial" if gaps else "complete",
        intent.reason if gaps else COMPLETE,
        gaps,
        tally.handled,
        tuple(findings),
        tally.strict_gaps,
        passed_over=_without_entry(site, checklist),
        evidence=intent.evidence,
    )


def _without_entry(site: Site, checklist: Checklist) -> tuple[str, ...]:
    """The members that have none of their own, apart from plain markers and aliases."""
    named = {entry.name for entry in site.entries}
    values = {entry.value for entry in site.entries if entry.name} - {None}
    members = checklist.enum.enumerators
    return tuple(
        each.name
        for each in members
        if each.name not in named and each.value not in values
        if each.name not in checklist.markers or each is not members[-1]
    )

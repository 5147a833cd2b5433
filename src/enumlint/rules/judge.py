"""Decides whether a site is meant to be complete, and applies the rules to its entries."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from enumlint.model.findings import EACH, NAMES, Finding, Related, Verdict
from enumlint.model.sites import Entry, Site
from enumlint.rules.findings import finding, unchecked, why_reported, would_be_judged
from enumlint.rules.intent import CLASSES, EXCUSES, FOR_EXPORTS, ON_A_CHANGE
from enumlint.rules.situation import Checklist, Context, Situation, tally_of, unconditional
from enumlint.rules.wrong_names import printed_gaps, unreadable_names, wrong_names

Demand = Literal["", "strict", "declared"]  # the user's own reason for a site to be complete
_DEMANDS = {
    "strict": "--strict reports every gap",
    "declared": "a directive or the configuration says that it is complete",
}
COMPLETE = "it handles every member"
_REACHABLE = "it handles every member that can reach it"


class Intent(NamedTuple):
    must_be_complete: bool = False
    reason: str = "ordinary: nothing in it depends on having every member"
    evidence: tuple[str, ...] = ()  # the id of the reason, and then of the site's class
    excused: frozenset[str] = frozenset()
    needs_change: bool = False

    def because(self, cause: str, why: str, must_be_complete: bool = False) -> "Intent":
        reason = f"{cause.replace('-', ' ')}: {why}"
        return Intent(must_be_complete, reason, (cause, *self.evidence))


def decide(situation: Situation, demand: Demand, is_faulty: bool) -> Intent:
    """A site is in a class or it is not. What is unseen, and what the user says, come first."""
    site, gaps, intent = situation.site, situation.tally.gaps, _by_class(situation)
    if not is_faulty:
        return intent
    if why := site.open_ended:
        return intent.because("open-ended", why)
    is_conditional = gaps and not situation.traits.is_positional and not unconditional(site, gaps)
    if is_conditional and demand != "strict":
        return intent.because("conditional", "its gaps are handled in inactive #if branches")
    if demand:
        return intent if intent.must_be_complete else intent.because(demand, _DEMANDS[demand], True)
    return _with_excuses(intent, situation) if intent.must_be_complete else intent


def _by_class(situation: Situation) -> Intent:
    for name, why, holds in (*CLASSES, *ON_A_CHANGE):
        if holds(situation):
            is_late = (name, why, holds) in ON_A_CHANGE
            return Intent().because(name, why, must_be_complete=True)._replace(needs_change=is_late)
    if situation.has_names:
        return Intent().because("subset", "it names too few members to be meant as complete")
    return Intent()


def _with_excuses(intent: Intent, situation: Situation) -> Intent:
    gaps, excused = set(situation.tally.gaps), set[str]()
    for name, why, fits in EXCUSES:
        if situation.traits.direction != "exported" or name in FOR_EXPORTS:
            answer = fits(situation)
            excused |= gaps.intersection(() if isinstance(answer, bool) else answer)
            if answer is True or (gaps and excused == gaps):
                return intent.because(name, why)
    return intent._replace(excused=frozenset(excused))


class Criteria(NamedTuple):
    """What a site is judged by."""

    checklist: Checklist | None  # None if its enum is not known
    demand: Demand
    context: Context


def judge(site: Site, criteria: Criteria) -> Verdict:
    checklist, demand, context = criteria
    if checklist is None:
        can_be_mended = not site.problem or site.problem.can_be_mended
        return unchecked(site, bool(demand and can_be_mended) or would_be_judged(site))
    tally = tally_of(site, checklist)
    gaps = tally.strict_gaps if demand == "strict" else tally.gaps
    situation = Situation(site, site.traits(), checklist, tally, context)
    intent = decide(situation, demand, is_faulty=bool(gaps) and not site.problem)
    if site.problem and (gaps or checklist.enum.is_truncated):
        return unchecked(site, bool(demand) or intent.must_be_complete or would_be_judged(site))
    repeats = list(_repeats(site))
    repeated = [entry for entry, _ in repeats]
    findings = [duplicate_finding(site, *pair) for pair in repeats]
    findings += wrong_names(situation, site.entries, repeated)
    faulted = {each.location for each in findings}
    findings += [each for each in unreadable_names(situation) if each.location not in faulted]
    if intent.evidence in ((), ("subset",)) and (printed := printed_gaps(situation)):
        reason = "printed: its printer writes what it cannot read"
        intent = Intent(True, reason, ("printed",), frozenset(gaps) - set(printed), True)
    # One fault gives one finding: a row that was copied and half edited is a duplicate.
    reported = [
        name
        for name in (gaps if demand == "strict" else unconditional(site, gaps))
        if intent.must_be_complete and name not in intent.excused
        if not any(checklist.is_name_of(name, entry.text) for entry in repeated)
    ]
    if reported:
        found = with_producer(gap_finding(site, reported, intent.reason), situation)
        findings.insert(0, replace(found, needs_change=intent.needs_change))
    return Verdict(
        site,
        "partial" if gaps else "complete",
        intent.reason if gaps else _REACHABLE if site.kept_out else COMPLETE,
        gaps,
        tally.handled,
        tuple(findings),
        tally.strict_gaps,
        passed_over=_without_entry(site, checklist),
        evidence=intent.evidence,
    )


def _without_entry(site: Site, checklist: Checklist) -> tuple[str, ...]:
    """The members that have none of their own, apart from plain markers and aliases."""
    named = site.names
    values = {entry.value for entry in site.entries if entry.name} - {None}
    members = checklist.enum.enumerators
    return tuple(
        each.name
        for each in members
        if each.name not in named and each.value not in values
        if each.name not in checklist.markers or each is not members[-1]
    )


def gap_finding(site: Site, gaps: Sequence[str], reason: str) -> Finding:
    consequence = site.consequence() and f"{EACH} {site.consequence()}"
    fact = f"{site.describe()} lacks {NAMES}"
    return finding(site.gap_rule, site, fact, gaps, consequence, why_reported(reason))


def with_producer(found: Finding, situation: Situation) -> Finding:
    """Points to a line that makes one of its members, if there is one."""
    uses = situation.uses_of_gaps if found.enumerators and not situation.is_parser else {}
    for name in found.enumerators:
        for use in uses.get(name, ()):
            if use.produces:
                producer = Related(use.location, f"{name} is produced here")
                return replace(found, related=(*found.related, producer))
    return found


def _repeats(site: Site) -> Iterator[tuple[Entry, Entry]]:
    """Each entry that repeats an earlier one, with that one."""
    unique_key = site.traits().unique_key
    seen: dict[str, Entry] = {}
    for entry in site.entries if unique_key else ():
        key = entry.text if unique_key == "string" else entry.name
        if key and entry.last_value is None and seen.setdefault(key, entry) is not entry:
            yield entry, seen[key]


def duplicate_finding(site: Site, entry: Entry, first: Entry) -> Finding:
    if site.traits().unique_key == "string":
        name, what = entry.text or "", f'binds the Python name "{entry.text}"'
    else:
        name, what = entry.name or "", f"has the key {entry.name}"
    fact, related = f"{site.describe()} {what} twice", Related(first.location, "the first is here")
    found = finding("duplicate-entry", site, fact, [name], entry=entry, related=[related])
    return replace(found, severity="error")

"""Keeps the findings that a change brought, and suggests where else a new member may belong."""

from bisect import bisect
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from enumlint.guard.past import Past
from enumlint.guard.state import Record, State, identities
from enumlint.model.findings import Finding, Related, Suggestion, Verdict
from enumlint.model.names import listed, lower_words
from enumlint.model.vocabulary import RETIRED
from enumlint.rules.findings import frozen, keeping, narrowed, unchecked_finding, with_details
from enumlint.rules.intent import is_count
from enumlint.rules.judge import gap_finding
from enumlint.rules.situation import Context, unconditional

GUARDED_SHARE = 0.7  # of the members; benchmarks/replay.py fits this
EARLIER = "the baseline, or the earlier commit"
_MOST = 0.6  # of the members
_LONGEST_RUN = 3  # of neighbours that count
_MOST_NAMESAKES = 3  # with more, or a quarter of a large enum, a name is like them all


class Guard:
    """A site beside its past."""

    def __init__(self, verdict: Verdict, past: Past, context: Context) -> None:
        self.verdict, self.past, self._context = verdict, past, context

    @cached_property
    def _gaps(self) -> list[str]:
        """A count is none. A new member is one, even if its name says that it is no value."""
        verdict, enum = self.verdict, self.verdict.site.enum
        if not enum or not enum.enumerators:
            return []
        fresh = self.past.added.intersection(verdict.strict_gaps).difference(verdict.gaps)
        nulls = fresh and fresh & enum.sentinels.nulls
        gaps = [*verdict.gaps, *(one for one in sorted(nulls) if not RETIRED.search(one.lower()))]
        last = enum.enumerators[-1].name
        # Only a site with most members is worth a search of the project.
        is_worth_it = last in gaps and (last in self.past.added or len(verdict.handled) > len(gaps))
        if self.past.added and is_worth_it and is_count(self._context, enum, last):
            gaps.remove(last)
        return gaps

    @cached_property
    def new_gaps(self) -> list[str]:
        """Those that the user has not accepted, at a site that shows all its entries."""
        verdict, past, site = self.verdict, self.past, self.verdict.site
        if not site.gap_rule or site.open_ended or verdict.is_ignored:
            return []
        known = {*verdict.excused, *past.old_gaps, *past.handed_on}
        return [name for name in unconditional(site, self._gaps) if name not in known]

    @cached_property
    def missing_new_members(self) -> list[str]:
        return [name for name in self.new_gaps if name in self.past.added]

    @cached_property
    def old_members(self) -> list[str]:
        """Those that a site of its kind can have, in the order of their declaration."""
        verdict = self.verdict
        real = {*verdict.handled, *self._gaps} - self.past.added
        members = verdict.site.enum.values if verdict.site.enum else ()
        return [name for name in members if name in real]

    @cached_property
    def had(self) -> set[str]:
        gaps, past = set(self.verdict.gaps), self.past
        return set(self.old_members) - (gaps & past.old_gaps if past.records else gaps)

    @property
    def share(self) -> float:
        return len(self.had) / max(1, len(self.old_members))

    def neighbours(self, name: str) -> tuple[list[str], list[str]]:
        """The old members above a new one, and those below it. The nearest come first."""
        assert self.verdict.site.enum
        places = self.verdict.site.enum.places
        at = bisect(self.old_members, places[name], key=places.__getitem__)
        return self.old_members[:at][::-1], self.old_members[at:]

    def neighbour(self, name: str) -> str:
        """The old member above a new one; below it, if the new one stands first."""
        above, below = self.neighbours(name)
        return next(iter(above or below), "")

    @cached_property
    def reported(self) -> list[str]:
        """Every new gap at a site that was complete; the new members at one that had nearly all.

        A site with several old gaps may leave out a whole group, so it must have the neighbour.
        """
        if self.verdict.site.does_work():
            return []
        if any(each.is_guarded(self.verdict.excused) for each in self.past.records):
            return self.new_gaps
        if not self.missing_new_members or self.share < GUARDED_SHARE:
            return []
        has_one_gap = len(self.old_members) - len(self.had) <= 1
        missing = self.missing_new_members
        return [name for name in missing if has_one_gap or self.neighbour(name) in self.had]

    def why(self) -> tuple[str, str]:
        """An id for `evidence`, and the reason in words."""
        if any(each.status == "whole" for each in self.past.records):
            return "was-whole", "it was complete before this change"
        had, old = len(self.had), len(self.old_members)
        share = "all" if had == old else f"{had} of"
        return "was-nearly-whole", f"it has {share} the {old} older members"


def unaccepted(finding: Finding, records: list[Record], old_gaps: Iterable[str]) -> Finding | None:
    known = {name for record in records for name in record.accepted.get(finding.rule, ())}
    known.update(old_gaps)
    return None if known.issuperset(identities(finding)) else narrowed(finding, known)


def since(guard: Guard, state: State, keeps_old: bool) -> Verdict:
    """With `keeps_old`, the findings of the snapshot stay beside those of the change."""
    verdict, past, records = guard.verdict, guard.past, guard.past.records
    if verdict.is_ignored:
        return verdict
    if verdict.status == "unchecked":
        if any(each.status == "unchecked" for each in records):
            return verdict if keeps_old else keeping(verdict, (), EARLIER)
        was_checked = records or _is_of_known_enum(verdict, state)
        return _newly_unchecked(verdict) if was_checked else verdict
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
    assert site.enum
    findings = list(verdict.findings)
    if names := set(gaps) - verdict.reported:
        for each in verdict.findings:
            if each.rule == site.gap_rule and set(each.enumerators).issubset(verdict.gaps):
                names.update(each.enumerators)
                findings.remove(each)
        in_order = [name for name in site.enum.members if name in names]
        findings.insert(0, _on_a_change(gap_finding(site, in_order, reason), past))
    verdict = replace(verdict, findings=tuple(findings), reason=reason)
    return replace(verdict, evidence=(evidence, *verdict.evidence))


def _on_a_change(finding: Finding, past: Past) -> Finding:
    """Marks it as new, and says which new members brought it."""
    site, finding = finding.site, replace(finding, is_new=True)
    if not site or not site.enum or len(past.added) == len(site.enum.enumerators):
        return finding
    members = site.enum.members
    names = [name for name in finding.enumerators if name in past.added]
    if not names and site.traits().is_positional and finding.rule == site.gap_rule:
        # Slots without names show only that the last member has none.
        if names := [name for name in members if name in past.added]:
            finding = with_details(frozen(finding), f"the new {listed(names)} shifts the slots")
            finding = replace(finding, enumerators=(*names, *finding.enumerators))
        elif past.removed:
            finding = with_details(finding, f"the change removed {listed(past.removed)}")
    arrivals = tuple(Related(members[name].location, f"{name} was added here") for name in names)
    related = (each for each in finding.related if not names or each.location != site.enum.location)
    return replace(finding, arrivals=arrivals, related=tuple(related))


def _is_of_known_enum(verdict: Verdict, state: State) -> bool:
    names = {entry.name for entry in verdict.site.entries}
    enums = state.enums if names and not state.lists_every_site else ()
    return any(names.issubset(each.names) for each in enums)


def _newly_unchecked(verdict: Verdict) -> Verdict:
    found = replace(unchecked_finding(verdict.site, verdict.reason), is_new=True)
    return replace(verdict, findings=(with_details(found, "it was checked before this change"),))


class _Reason(NamedTuple):
    strength: int
    like: str
    words: str


def places(guards: Iterable[Guard]) -> list[Suggestion]:
    """The sites where a new member probably belongs, the likeliest first."""
    ranked = []
    for guard in guards:
        site = guard.verdict.site
        if not site.enum:
            continue
        reasons = {name: why for name in guard.missing_new_members if (why := _reason(guard, name))}
        if reasons:
            names = sorted(reasons, key=lambda name: -reasons[name].strength)
            best = reasons[names[0]]
            message = f"{site.describe()} may need {listed(names)}, because {best.words}"
            found = Suggestion("place", site.location, site.enum, tuple(names), message, best.like)
            ranked.append(((-best.strength, -guard.share, site.location), found))
    return [found for _, found in sorted(ranked, key=lambda each: each[0])]


def _reason(guard: Guard, name: str) -> _Reason | None:
    above, below = guard.neighbours(name)
    if (neighbour := guard.neighbour(name)) in guard.had:
        run = len(list(takewhile(guard.had.__contains__, above[:_LONGEST_RUN])))
        strength = 2 + run + (not guard.had.isdisjoint(below[:1]))
        side = "above" if above else "below"
        return _Reason(strength, neighbour, f"it has {neighbour}, the member just {side}")
    namesakes = _namesakes(name, tuple(guard.old_members))
    own = [each for each in namesakes if each in guard.had]
    if own and 2 * len(own) >= len(namesakes):
        return _Reason(1, own[0], f"it has {own[0]}, whose name is most alike")
    if guard.share >= _MOST:
        nearest = next(each for each in (*above, *below) if each in guard.had)
        return _Reason(0, nearest, f"it has {len(guard.had)} of the {len(above + below)} others")
    return None


@lru_cache(maxsize=1024)
def _namesakes(name: str, others: tuple[str, ...]) -> list[str]:
    """Those that share the most words with it."""
    own = set(lower_words(name))
    theirs = {other: set(lower_words(other)) for other in others}
    likeness = {other: len(own & each) / max(1, len(own | each)) for other, each in theirs.items()}
    most = max(likeness.values(), default=0)
    best = [other for other in others if likeness[other] == most]
    return best if most and len(best) <= max(_MOST_NAMESAKES, len(others) // 4) else []

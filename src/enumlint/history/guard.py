"""The new gaps that are reported because of what their site had before."""

from bisect import bisect
from functools import cached_property

from enumlint.history.past import Past
from enumlint.intent.checklist import unconditional
from enumlint.intent.no_values import is_count
from enumlint.intent.situation import Context
from enumlint.model.enums import places_by_name, values_by_name
from enumlint.model.findings import Verdict
from enumlint.model.sentinels import sentinels_of
from enumlint.model.vocabulary import RETIRED

GUARDED_SHARE = 0.7  # of the members; benchmarks/replay.py fits this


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
        nulls = fresh and fresh & sentinels_of(enum).nulls
        gaps = [
            *verdict.gaps,
            *(name for name in sorted(nulls) if not RETIRED.search(name.lower())),
        ]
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
        if not site.gap_rule or site.why_open_ended() or verdict.is_ignored:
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
        members = values_by_name(verdict.site.enum) if verdict.site.enum else ()
        return [name for name in members if name in real]

    @cached_property
    def had(self) -> set[str]:
        lacked = set(self.verdict.gaps)
        return set(self.old_members) - (
            lacked & self.past.old_gaps if self.past.records else lacked
        )

    @property
    def share(self) -> float:
        return len(self.had) / max(1, len(self.old_members))

    def neighbours(self, name: str) -> tuple[list[str], list[str]]:
        """The old members above a new one, and those below it. The nearest come first."""
        assert self.verdict.site.enum
        places = places_by_name(self.verdict.site.enum)
        at = bisect(self.old_members, places[name], key=places.__getitem__)
        return self.old_members[:at][::-1], self.old_members[at:]

    def neighbour(self, name: str) -> str:
        """The old member above a new one; below it, if the new one stands first."""
        above, below = self.neighbours(name)
        return next(iter(above or below), "")

    @cached_property
    def reported(self) -> list[str]:
        """Every new gap at a site that was whole; the new members at one that had nearly all.

        A site with several old gaps may leave out a whole group, so it must have the neighbour.
        """
        if self.verdict.site.does_work():
            return []
        if any(each.is_guarded(self.verdict.excused) for each in self.past.records):
            return self.new_gaps
        if not self.missing_new_members or self.share < GUARDED_SHARE:
            return []
        has_one_gap = len(self.old_members) - len(self.had) <= 1
        return [
            name
            for name in self.missing_new_members
            if has_one_gap or self.neighbour(name) in self.had
        ]

    def why(self) -> tuple[str, str]:
        """An id for `evidence`, and the reason in words."""
        if any(each.status == "whole" for each in self.past.records):
            return "was-whole", "it was whole before"
        counts = f"{len(self.had)} of the {len(self.old_members)}"
        return "was-nearly-whole", f"it had {counts} older members"

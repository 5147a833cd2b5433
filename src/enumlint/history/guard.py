"""The new gaps that are reported because of what their site had before."""

from enumlint.history.past import Past
from enumlint.intent.checklist import unconditional
from enumlint.model.findings import Verdict

NEARLY_ALL = 0.75  # of the members; benchmarks/replay.py fits this


def new_gaps(verdict: Verdict, past: Past) -> list[str]:
    """Those that the user has not accepted, at a site that shows all its entries."""
    site = verdict.site
    if not site.gap_rule or site.why_open_ended():
        return []
    known = {*verdict.excused, *past.old_gaps, *past.handed_on}
    return [name for name in unconditional(site, verdict.gaps) if name not in known]


def guarded_gaps(verdict: Verdict, past: Past, is_known: bool) -> list[str]:
    """Every new gap at a site that was whole; the new members at one that had nearly all."""
    if not is_known or verdict.site.is_selection() or not (gaps := new_gaps(verdict, past)):
        return []
    if past.record and past.record.is_guarded(verdict.excused):
        return gaps
    had, total = share_before(verdict, past)
    if had < NEARLY_ALL * total:
        return []
    handled = {*verdict.handled, *past.handed_on}
    return [
        name for name in gaps if name in past.added and neighbour(verdict, past, name) in handled
    ]


def why_guarded(verdict: Verdict, past: Past) -> tuple[str, str]:
    """An id for `evidence`, and the reason in words."""
    if past.record and past.record.status == "whole":
        return "was-whole", "it was whole before"
    had, total = share_before(verdict, past)
    return "was-nearly-whole", f"it had {had} of {total} members before"


def share_before(verdict: Verdict, past: Past) -> tuple[int, int]:
    """How many of the old members it had, and how many those are."""
    members = {*verdict.handled, *verdict.gaps} - past.added
    lacked = past.old_gaps if past.record else members
    return len(members - lacked.intersection(verdict.gaps)), len(members)


def neighbour(verdict: Verdict, past: Past, name: str) -> str:
    """The old member above a new one; below it, if the new one stands first."""
    assert verdict.site.enum
    old = {*verdict.handled, *verdict.gaps} - past.added
    names = [each.name for each in verdict.site.enum.enumerators]
    at = names.index(name)
    return next(filter(old.__contains__, [*reversed(names[:at]), *names[at:]]), "")

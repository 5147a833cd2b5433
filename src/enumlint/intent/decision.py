"""Decides whether a site is meant to be whole: by its class, the excuses and the user."""

from typing import NamedTuple

from enumlint.intent.checklist import unconditional
from enumlint.intent.classes import CLASSES
from enumlint.intent.excuses import EXCUSES
from enumlint.intent.situation import Situation


class Intent(NamedTuple):
    is_whole: bool
    reason: str
    evidence: tuple[str, ...] = ()  # the id of the reason, and then of the site's class
    excused: frozenset[str] = frozenset()
    needs_change: bool = False


class Demand(NamedTuple):
    """The user's own reasons for holding a site to be whole."""

    is_strict: bool = False
    is_declared: bool = False

    @property
    def is_made(self) -> bool:
        return self.is_strict or self.is_declared


def decide(situation: Situation, demand: Demand, is_faulty: bool) -> Intent:
    """A site is in a class or it is not. What is unseen, and what the user says, come first."""
    site, gaps = situation.site, situation.tally.gaps
    intent = _by_class(situation)
    if not is_faulty:
        return intent

    def instead(cause: str, is_whole: bool, reason: str) -> Intent:
        return Intent(is_whole, f"{cause}: {reason}", (cause, *intent.evidence))

    if why := site.why_open_ended():
        return instead("open-ended", False, why)
    is_conditional = gaps and not situation.traits.is_positional and not unconditional(site, gaps)
    if is_conditional and not demand.is_strict:
        return instead("conditional", False, "its gaps are handled in inactive #if branches")
    if demand.is_made and intent.is_whole:
        return intent
    if demand.is_strict:
        return instead("strict", True, "--strict reports every gap")
    if demand.is_declared:
        return instead(
            "declared", True, "a directive or the configuration says that it is complete"
        )
    return _with_excuses(intent, situation) if intent.is_whole else intent


def _by_class(situation: Situation) -> Intent:
    for each in CLASSES:
        if each.holds(situation):
            reason = f"{each.id.replace('-', ' ')}: {each.reason}"
            return Intent(True, reason, (each.id,), needs_change=each.needs_change)
    if situation.has_names:
        return Intent(False, "subset: it names too few members to be meant as whole", ("subset",))
    return Intent(False, "ordinary: nothing in it depends on having every member")


def _with_excuses(intent: Intent, situation: Situation) -> Intent:
    gaps, excused = set(situation.tally.gaps), set[str]()
    for each in EXCUSES:
        if situation.traits.direction == "exported" and not each.applies_to_exports:
            continue
        answer = each.holds(situation)
        excused |= gaps.intersection(() if isinstance(answer, bool) else answer)
        if answer is True or (gaps and excused == gaps):
            reason = f"{each.id.replace('-', ' ')}: {each.reason}"
            return Intent(False, reason, (each.id, *intent.evidence))
    return intent._replace(excused=frozenset(excused))

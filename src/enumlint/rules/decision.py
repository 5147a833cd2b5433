"""Decides whether a site is meant to be complete: by its class, the excuses and the user."""

from typing import Literal, NamedTuple

from enumlint.rules.checklist import unconditional
from enumlint.rules.classes import CLASSES, ON_A_CHANGE
from enumlint.rules.excuses import EXCUSES, FOR_EXPORTS
from enumlint.rules.situation import Situation

Demand = Literal["", "strict", "declared"]  # the user's own reason for a site to be complete
_DEMANDS = {
    "strict": "--strict reports every gap",
    "declared": "a directive or the configuration says that it is complete",
}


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

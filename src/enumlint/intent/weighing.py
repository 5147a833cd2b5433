"""The one place that decides whether a site is meant to be whole."""

from typing import NamedTuple

from enumlint.intent import evidence, thresholds
from enumlint.intent.checklist import unconditional
from enumlint.intent.situation import Situation
from enumlint.model.names import echo_share, squash
from enumlint.model.sites import Array, Binding, Site, Switch, Table


class Intent(NamedTuple):
    is_whole: bool
    reason: str
    evidence: tuple[str, ...] = ()  # the ids of all that holds, the strongest first
    excused: frozenset[str] = frozenset()  # the gaps that are outweighed


class Demand(NamedTuple):
    """The user's own reasons for holding a site to be whole."""

    is_strict: bool = False
    is_declared: bool = False

    @property
    def is_made(self) -> bool:
        return self.is_strict or self.is_declared


_ORDINARY = "ordinary: nothing in it depends on having every member"


def weigh(situation: Situation) -> Intent:
    """Adds up the evidence for each gap. A site without one is weighed as a whole."""
    scores = dict.fromkeys(situation.tally.gaps or [""], 0)
    held = []
    for each in evidence.EVIDENCE:
        if each in evidence.AGAINST_FROM_AFAR and (
            not situation.tally.gaps or max(scores.values()) <= 0
        ):
            break
        answer = each.holds(situation)
        names = list(scores) if answer is True else answer or []
        for name in names:
            scores[name] += each.weight
        if names:
            held.append(each)
    held.sort(key=lambda each: -abs(each.weight))
    is_whole = max(scores.values()) > 0
    deciding = next((each for each in held if (each.weight > 0) == is_whole), None)
    return Intent(
        is_whole,
        f"{deciding.id.replace('-', ' ')}: {deciding.reason}" if deciding else _ORDINARY,
        tuple(each.id for each in held),
        frozenset(name for name, score in scores.items() if score <= 0),
    )


def overruled(intent: Intent, situation: Situation, demand: Demand) -> Intent:
    """What the user demands, and what cannot be seen, count for more than any evidence."""
    site, gaps = situation.site, situation.tally.gaps

    def instead(cause: str, is_whole: bool, reason: str) -> Intent:
        return Intent(is_whole, reason, (cause, *intent.evidence))

    if why := site.why_open_ended():
        return instead("open-ended", False, f"open-ended: {why}")
    # An array's fault may be one of order. Elsewhere, only --strict finds a fault without a gap.
    is_reported_anyway = intent.is_whole and (bool(gaps) or isinstance(site, Array))
    if demand.is_strict:
        intent = intent._replace(excused=frozenset())
        return (
            intent if is_reported_anyway else instead("strict", True, "--strict reports every gap")
        )
    is_conditional = gaps and not isinstance(site, Array) and not unconditional(site, gaps)
    if is_conditional and (intent.is_whole or demand.is_declared):
        return instead(
            "conditional", False, "conditional: its gaps are handled in inactive #if branches"
        )
    if demand.is_declared and (intent.excused or not is_reported_anyway):
        return instead(
            "declared", True, "declared complete: a directive or the configuration says so"
        )
    return intent


def would_be_judged(site: Site) -> bool:
    """Whether an unresolved site would have been held to be whole, as far as can be told."""
    if (
        (site.problem and not site.problem.can_be_mended)
        or site.is_selection()
        or site.why_open_ended()
    ):
        return False
    if isinstance(site, Binding | Array) or not site.entries:
        return True
    pairs = [(entry.name, entry.text) for entry in site.entries if entry.name]
    if (
        isinstance(site, Table)
        and not site.is_map
        and not all(each.result for each in site.entries)
    ):
        # Wide records of other things (menu items, callbacks) often echo loosely.
        pairs = [(name, text) for name, text in pairs if squash(text or "") == squash(name)]
    fewest = (
        thresholds.FEWEST_NAMED_CASES if isinstance(site, Switch) else thresholds.FEWEST_NAMED_ROWS
    )
    return len(pairs) >= fewest and echo_share(pairs) >= thresholds.NAME_TABLE_ECHO

"""Evidence about a switch without `default:`."""

from enumlint.intent import thresholds
from enumlint.intent.situation import Situation
from enumlint.model.sites import Switch


def has_no_default(situation: Situation) -> bool:
    site, share = situation.site, situation.tally.share
    if not isinstance(site, Switch) or site.has_default:
        return False
    return site.subject == "enum" or (
        site.subject == "unknown" and share >= thresholds.NEARLY_WHOLE
    )


def picks_a_few(situation: Situation) -> bool:
    """It has too few cases to be meant as whole. With a fallback after it, it needs more."""
    site, tally = situation.site, situation.tally
    if not has_no_default(situation) or situation.has_names or not tally.gaps:
        return False
    needed = (
        thresholds.BARE_SWITCH_WITH_FALLBACK
        if situation.fallback.kind in ("placeholder", "value", "other")
        else thresholds.BARE_SWITCH
    )
    return bool(site.entries) and tally.share < needed and _habit(situation) is not True


def is_kept_whole(situation: Situation) -> bool:
    """The project's build has the compiler ask for every case of such a switch."""
    return has_no_default(situation) and situation.context.warns_of_switches is True


def is_a_habit(situation: Situation) -> bool:
    return has_no_default(situation) and _habit(situation) is False


def _habit(situation: Situation) -> bool | None:
    return situation.context.keeps_switches_whole(situation.checklist.enum)

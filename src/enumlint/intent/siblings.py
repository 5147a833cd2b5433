"""Evidence from the other sites of the same enum in the same file."""

from enumlint.intent import thresholds
from enumlint.intent.converters import is_converter
from enumlint.intent.situation import Situation


def shares_its_gaps(situation: Situation) -> bool:
    """Only a converter is excused by that, since a new member too is absent from every site."""
    if situation.has_names or not is_converter(situation):
        return False
    others = situation.context.siblings(situation.site)
    return (
        sum(other.tally.gaps == situation.tally.gaps and not other.has_names for other in others)
        >= thresholds.FEWEST_SHARING
    )

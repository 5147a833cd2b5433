"""Evidence from what the rest of the project does with the members that a site lacks."""

from collections.abc import Collection

from enumlint.intent import thresholds, vocabulary
from enumlint.intent.converters import is_converter, yields_literals
from enumlint.intent.situation import Context, Situation
from enumlint.model.enums import Enum
from enumlint.model.sites import Array

_MOST_SAMPLED = 24


def is_only_a_bound(situation: Situation) -> Collection[str]:
    """Whatever it is called, a member that only bounds loops and ranges is a marker."""
    last = situation.checklist.enum.enumerators[-1].name
    return {
        name
        for name, uses in situation.uses_of_gaps.items()
        if uses and all(use.bounds for use in uses)
        if name == last or not isinstance(situation.site, Array)  # it would still take a slot
    }


def is_never_produced(situation: Situation) -> Collection[str]:
    """Only for another project's enum, since nothing produces a member that was just added."""
    gaps, enum = situation.tally.gaps, situation.checklist.enum
    if situation.is_parser or not situation.context.is_foreign(enum):
        return ()
    uses = situation.uses_of_gaps
    idle = {name for name in gaps if not any(use.produces for use in uses[name])}
    if not idle or (len(gaps) > thresholds.FEW_GAPS and not any(uses.values())):
        return idle  # the project takes no notice of that part of the enum
    handled = situation.tally.handled
    sample = situation.context.uses(enum, handled[:: 1 + len(handled) // _MOST_SAMPLED])
    produced = sum(any(use.produces for use in uses) for uses in sample.values())
    return idle if produced >= thresholds.HANDLED_AND_PRODUCED * len(sample) else ()


def is_made_directly(situation: Situation) -> bool:
    """A parser needs no string for what the code around it makes by itself, such as literals."""
    gaps, path = situation.tally.gaps, situation.site.location.path
    if not situation.is_parser or len(gaps) < thresholds.FEWEST_MADE_DIRECTLY:
        return False
    made = sum(
        any(use.produces and use.location.path == path for use in uses)
        for uses in situation.uses_of_gaps.values()
    )
    return made >= thresholds.MADE_DIRECTLY * len(gaps)


def is_used_as_value(context: Context, enum: Enum, marker: str) -> bool:
    """Whether it bounds nothing, and is passed to a function that other members are passed to."""
    uses = context.uses(enum, [marker])[marker]
    callees = {use.callee for use in uses if use.kind == "passed"}
    if not callees or any(use.bounds for use in uses):
        return False
    others = [each.name for each in enum.enumerators if each.name != marker][:_MOST_SAMPLED]
    return any(
        use.callee in callees for each in context.uses(enum, others).values() for use in each
    )


def is_the_starting_value(situation: Situation) -> bool:
    """It lacks only the first member: an initial value, too old to have been forgotten."""
    first = situation.checklist.enum.enumerators[0].name
    if situation.tally.gaps != (first,):
        return False
    if is_converter(situation) and situation.fallback.kind == "placeholder":
        return True  # it converts to nothing
    if not (situation.is_parser or yields_literals(situation)):
        return False
    return any(use.kind == "returned" for use in situation.uses_of_gaps[first])


def is_set_aside(situation: Situation) -> Collection[str]:
    """The gaps whose comment calls them unused; for a parser, the internal ones too."""
    comments = {
        name: situation.context.comment_on(situation.checklist.by_name[name])
        for name in situation.tally.gaps
    }
    return {
        name
        for name, comment in comments.items()
        if vocabulary.SAYS_UNUSED.search(comment)
        or (situation.is_parser and vocabulary.SAYS_INTERNAL.search(comment))
    }

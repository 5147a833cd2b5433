"""The reasons that excuse a site, or some of its gaps. docs/intent.md lists them."""

from collections.abc import Callable, Collection

from enumlint.model.enums import ANONYMOUS
from enumlint.model.names import Affixes, lowered, words
from enumlint.model.vocabulary import SAYS_INTERNAL, SAYS_UNUSED
from enumlint.rules import no_values
from enumlint.rules.classes import FEW_GAPS, THREE_QUARTERS
from enumlint.rules.situation import Situation, is_produced

FOR_EXPORTS = ("count", "bound", "never-produced")  # another language needs every other member
_MOST_SAMPLED = 24  # members, whose uses stand for those of all


def _is_incidental(situation: Situation) -> bool:
    """Only some values may reach it. But -Wswitch keeps one without a default complete."""
    is_bare = situation.traits.form == "no-default"
    is_kept_complete = is_bare and (situation.has_names or situation.context.warns_of_switches)
    return situation.traits.is_incidental and not is_kept_complete


def _is_one_family(situation: Situation) -> bool:
    prefix = Affixes.shared_by(situation.tally.handled).prefix
    is_complete = all(words(gap)[: len(prefix)] != prefix for gap in situation.tally.gaps)
    is_anonymous = situation.checklist.enum.name.endswith(ANONYMOUS)
    return is_anonymous and is_complete and not situation.traits.is_positional


def _without_counterpart(situation: Situation) -> Collection[str]:
    target, affixes = situation.traits.target, situation.namesakes
    if not target or affixes is None:
        return ()
    stems = {"".join(lowered(affixes.stem(each.name))) for each in target.enumerators}
    return [gap for gap in situation.tally.gaps if "".join(situation.stem(gap)) not in stems]


def _set_aside(situation: Situation) -> Collection[str]:
    members, comment_on = situation.checklist.by_name, situation.context.comment_on
    says = SAYS_INTERNAL if situation.is_parser else SAYS_UNUSED
    return [gap for gap in situation.tally.gaps if says.search(comment_on(members[gap]))]


def _parses_a_vocabulary(situation: Situation) -> bool:
    """A lexer's keywords are some of its tokens, and the code around it makes the others."""
    gaps, path = situation.tally.gaps, situation.site.path
    uses = situation.uses_of_gaps.values() if situation.is_parser else ()
    made = sum(any(use.produces and use.location.path == path for use in own) for own in uses)
    return situation.is_parser and (len(gaps) > FEW_GAPS or made >= FEW_GAPS - 1)


def _never_produced(situation: Situation) -> Collection[str]:
    """Only for another project's enum, since nothing produces a member that was just added."""
    context, enum, tally = situation.context, situation.checklist.enum, situation.tally
    if situation.is_parser or not context.is_foreign(enum):
        return ()
    uses = situation.uses_of_gaps | context.uses(enum, tally.handled[:_MOST_SAMPLED])
    idle = {name for name, own in uses.items() if not is_produced(own)}
    # Where hardly any member is produced, the values come from outside.
    return idle if len(idle) < THREE_QUARTERS * len(uses) or len(tally.gaps) > FEW_GAPS else ()


def _is_a_habit(situation: Situation) -> bool:
    has_other_class = situation.has_names or situation.namesakes is not None
    is_bare = situation.traits.form == "no-default" and not has_other_class
    return is_bare and situation.context.allows_partial_switches(situation.checklist.enum)


# A test answers for the whole site, or names members. Those that search the project come last.
EXCUSES: tuple[tuple[str, str, Callable[[Situation], bool | Collection[str]]], ...] = (
    ("selection", "it picks the members that it needs", lambda s: s.traits.is_selection),
    ("incidental", "it is a small part of its function", _is_incidental),
    ("family", "it has one whole prefix of an anonymous enum", _is_one_family),
    ("no-counterpart", "the other enum lacks the member too", _without_counterpart),
    ("set-aside", "the member's comment says that it is unused or internal", _set_aside),
    ("no-choice", "the member means none, no problem, or the default", no_values.no_choices),
    ("vocabulary", "its input has words for only some members", _parses_a_vocabulary),
    ("count", "the member counts the others, or lies past them", no_values.counts),
    ("mask", "the member is a mask, or a bit outside the others", no_values.masks),
    ("bound", "the member only bounds loops and ranges", no_values.bounds),
    ("never-produced", "nothing produces that foreign member", _never_produced),
    ("habit", "the project often leaves a switch partial without a default", _is_a_habit),
)

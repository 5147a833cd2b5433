"""The classes of site that are meant to have every member, and the reasons that excuse a gap.

docs/intent.md lists them. Members that are no values are known by their use and place, since every
project names them anew.
"""

import re
from collections.abc import Callable, Collection
from functools import reduce
from itertools import takewhile
from operator import or_

from enumlint.model import vocabulary
from enumlint.model.enums import ANONYMOUS, Enum
from enumlint.model.names import Affixes, lower_words, lowered, unqualified, words
from enumlint.rules.situation import Context, Situation, Use, is_produced

HALF, MOST, THREE_QUARTERS, NEARLY_ALL = 0.5, 0.6, 0.75, 0.8  # of the members
FEW_GAPS = 4
_Test = Callable[[Situation], bool]
FOR_EXPORTS = ("count", "bound", "never-produced")  # another language needs every other member
_MOST_SAMPLED = 24  # members, whose uses stand for those of all


def _has_form(form: str, share: float = 0) -> _Test:
    return lambda situation: situation.traits.form == form and situation.tally.share >= share


def _is_name_table(situation: Situation) -> bool:
    """A list of names is often a choice. One that is asked about any value seldom is."""
    traits, gap_count = situation.traits, len(situation.tally.gaps)
    needed = MOST if traits.takes_any_value or traits.is_map else THREE_QUARTERS
    if traits.takes_any_value and gap_count <= FEW_GAPS and not traits.does_more:
        needed = MOST / 2
    elif traits.is_table and gap_count == 1:
        needed = HALF
    elif traits.is_inline or (traits.is_registry and gap_count > FEW_GAPS):
        needed = 0.95 if traits.is_registry else NEARLY_ALL
    return situation.has_names and situation.tally.share >= needed


def _is_converter(situation: Situation) -> bool:
    """Most members get a constant of their own, and the rest are not turned away."""
    traits, results = situation.traits, situation.results
    is_keyed_text = situation.gives_strings and (traits.takes_any_value or traits.is_designated)
    return (
        traits.direction == "from-member"
        and (traits.takes_any_value or situation.gives_strings)
        and situation.tally.share >= (THREE_QUARTERS if is_keyed_text else NEARLY_ALL)
        and len(results) >= max(3, 0.7 * len(situation.entries))
        and len(set(results)) >= THREE_QUARTERS * len(results)
        and (traits.target is not None or "support" not in traits.fallback.code.lower())
    )


def _is_printer(situation: Situation) -> bool:
    """Its strings are names too, if it is called `toString` or `op_names`."""
    is_called_so = situation.gives_strings and vocabulary.is_about_names(situation.site.name)
    return is_called_so and (_gives_literals(situation) or _answers_wrongly(situation))


def _answers_wrongly(situation: Situation) -> bool:
    return _is_converter(situation) and situation.traits.fallback.kind in ("placeholder", "absent")


def _has_namesakes(situation: Situation) -> bool:
    return _is_converter(situation) and situation.namesakes is not None


def _has_no_default(situation: Situation) -> bool:
    """With a `return` after it, it needs more cases. Under -Wswitch, it needs none."""
    needed = MOST if situation.traits.fallback.code else HALF if situation.entries else 0
    return situation.traits.form == "no-default" and (
        situation.tally.share >= needed or situation.context.warns_of_switches is True
    )


def _gives_literals(situation: Situation) -> bool:
    """Unlike another enum's members, strings and numbers never run out."""
    literals = sum(not result[0].isalpha() for result in situation.results)
    is_meant = situation.traits.fallback.kind == "refuses" and len(situation.tally.gaps) > 1
    return _is_converter(situation) and 2 * literals > len(situation.results) and not is_meant


def _is_spelled_out(situation: Situation) -> bool:
    redundant = sum(each.joins_default for each in situation.site.entries)
    refuses = situation.traits.fallback.kind == "refuses"
    return refuses and redundant > 1 and situation.tally.share >= NEARLY_ALL


def _is_called_all(situation: Situation) -> bool:
    """As `kAllInks` is, and `kAllDarkInks` is not."""
    parts = lower_words(unqualified(situation.traits.title))
    own = lowered((*words(situation.checklist.enum.name), *situation.checklist.affixes.prefix))
    stems = (
        re.sub(r"(?:i?e)?s$", "", each) for each in parts if each not in vocabulary.MEMBER_NOUNS
    )
    has_no_other_word = all(any(word.startswith(stem) for word in own) for stem in stems)
    return "all" in parts and has_no_other_word and situation.tally.share >= HALF


# Each has an id, a reason and a test. The first that holds is the site's class.
CLASSES: tuple[tuple[str, str, _Test], ...] = (
    ("binding", "the other language needs each value bound", _has_form("binding")),
    ("serialiser", "it is what writes and reads each value", _has_form("serialiser")),
    ("export", "it gives most members to another language", _has_form("export", MOST)),
    ("indexed", "a member gives its length", _has_form("bounded")),
    ("indexed", "the enum's values choose its slots", _has_form("indexed", HALF)),
    ("indexed", "its slots are called untested", _has_form("called", THREE_QUARTERS)),
    ("name-table", "its strings are the members' names", _is_name_table),
    ("name-table", "it gives most members a name to print", _is_printer),
    ("namesakes", "it converts most members to their namesakes", _has_namesakes),
    ("no-default", "nothing handles the other values", _has_no_default),
)
ON_A_CHANGE: tuple[tuple[str, str, _Test], ...] = (
    ("converter", "it gives most members a string or a number", _gives_literals),
    ("placeholder", "it gives the other members no answer", _answers_wrongly),
    ("spelled-out", "it lists even members that share its default", _is_spelled_out),
    ("all", "its name says that it has them all", _is_called_all),
)


def is_count(context: Context, enum: Enum, name: str) -> bool:
    """It stands last, and sizes an array, ends a loop, says that it stays last, or is a plural."""
    parts, last = lower_words(name), enum.enumerators[-1]
    if name != last.name and not name.lower().endswith("s"):
        return False
    prefix = Affixes.shared_by(each.name for each in enum.enumerators if each.name != name).prefix
    if name != last.name:  # as PR_MODES is beside PR_MODE_TCP
        return bool(prefix) and "".join(parts) == "".join(lowered(prefix)) + "s"
    uses = context.uses(enum, [name])[name]
    nouns = vocabulary.MEMBER_LISTS.union(
        f"{word}s" for word in lowered((*words(enum.name), *prefix))
    )
    is_plural = not nouns.isdisjoint(parts[-1:]) and not is_produced(uses)
    says_so = bool(vocabulary.SAYS_LAST.search(context.comment_on(last)))
    return is_plural or says_so or any(use.counts for use in uses)


def counts(situation: Situation) -> Collection[str]:
    """With the last gaps, if they start at the count or follow the member that gives it."""
    context, checklist, tally = situation.context, situation.checklist, situation.tally
    found = [name for name in tally.gaps if is_count(context, checklist.enum, name)]
    if situation.traits.direction == "exported":  # which needs whatever the code hands to it
        return [name for name in found if not is_produced(situation.uses_of_gaps[name])]
    names, handled = list(checklist.by_name), set(tally.handled)
    tail = list(takewhile(lambda name: name not in handled, reversed(names)))[::-1]
    if not 0 < len(tail) < len(names):
        return found
    last, following = (context.uses(checklist.enum, [n])[n] for n in names[-len(tail) - 1 :][:2])
    is_past = any(use.kind == "last" for use in last) or any(use.counts for use in following)
    return found + tail if is_past or tail[0] in checklist.markers else found


def masks(situation: Situation) -> Collection[str]:
    """The operands of `&` and `~` that cover every other member's bits, or lie outside them all."""
    members = situation.checklist.by_name
    values = [members[name].value or 0 for name in situation.tally.handled]
    bits, are_flags = reduce(or_, values, 0), all(each.bit_count() <= 1 for each in values)
    return [
        name
        for name in situation.tally.gaps
        if (value := members[name].value)
        if not bits & ~value or (not bits & value and not are_flags)
        if any(use.kind == "bits" for use in situation.uses_of_gaps[name])
    ]


def bounds(situation: Situation) -> Collection[str]:
    """Those that only bound ranges; `level >= Fatal` does not. In an array, they take a slot."""
    return [
        name
        for name, uses in situation.uses_of_gaps.items()
        if (kinds := {use.kind for use in uses} - {"ordered"})
        and kinds <= {"bound", "size", "loop"}
        if name == situation.checklist.enum.enumerators[-1].name
        or not situation.traits.is_positional
    ]


def no_choices(situation: Situation) -> Collection[str]:
    """A `DEFAULT`, the only negative member, and a first one that is `Ok` or an initial value."""
    members, gaps = situation.checklist.enum.enumerators, situation.tally.gaps
    first, negative = members[0].name, [each.name for each in members if (each.value or 0) < 0]
    found = [gap for gap in gaps if not vocabulary.NO_CHOICE.isdisjoint(situation.stem(gap)[-1:])]
    is_initial = situation.is_parser and gaps == (first,) and _is_a_starting_value(situation, first)
    found += [first] if is_initial or "".join(situation.stem(first)) in vocabulary.NOTHINGS else []
    found = [] if situation.traits.is_positional else found
    return found + (negative if len(negative) == 1 else [])


def _is_a_starting_value(situation: Situation, name: str) -> bool:
    uses = situation.uses_of_gaps[name]
    return situation.stem(name)[:1] == ("no",) or any(use.kind == "returned" for use in uses)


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
    says = vocabulary.SAYS_INTERNAL if situation.is_parser else vocabulary.SAYS_UNUSED
    return [gap for gap in situation.tally.gaps if says.search(comment_on(members[gap]))]


def _parses_a_vocabulary(situation: Situation) -> bool:
    """A lexer's keywords are some of its tokens, and the code around it makes the others."""
    gaps, path = situation.tally.gaps, situation.site.path
    uses = situation.uses_of_gaps.values() if situation.is_parser else ()
    made = sum(any(use.produces and use.location.path == path for use in own) for own in uses)
    return situation.is_parser and (len(gaps) > FEW_GAPS or made >= FEW_GAPS - 1)


def _sampled_uses(situation: Situation) -> dict[str, list[Use]]:
    """Of its gaps, and of some members that it handles."""
    handled = situation.tally.handled[:_MOST_SAMPLED]
    return situation.uses_of_gaps | situation.context.uses(situation.checklist.enum, handled)


def _never_produced(situation: Situation) -> Collection[str]:
    """Only for another project's enum, since nothing produces a member that was just added."""
    context, enum, tally = situation.context, situation.checklist.enum, situation.tally
    if situation.is_parser or not context.is_foreign(enum):
        return ()
    uses = _sampled_uses(situation)
    idle = {name for name, own in uses.items() if not is_produced(own)}
    # Where hardly any member is produced, the values come from outside.
    return idle if len(idle) < THREE_QUARTERS * len(uses) or len(tally.gaps) > FEW_GAPS else ()


def _states_of_others(situation: Situation) -> Collection[str]:
    """Where a file of callbacks sets most states itself, those that only other files set."""
    if situation.traits.form != "called":
        return ()
    handled, path = situation.tally.handled[:_MOST_SAMPLED], situation.site.path
    uses = _sampled_uses(situation)
    setters = {name: {use.location.path for use in uses[name] if use.produces} for name in uses}
    sets_its_own = sum(path in setters[name] for name in handled) > HALF * len(handled)
    return [name for name, own in setters.items() if sets_its_own and own and path not in own]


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
    ("no-choice", "the member means none, no problem, or the default", no_choices),
    ("vocabulary", "its input has words for only some members", _parses_a_vocabulary),
    ("count", "the member counts the others, or lies past them", counts),
    ("mask", "the member is a mask, or a bit outside the others", masks),
    ("bound", "the member only bounds loops and ranges", bounds),
    ("never-produced", "nothing produces that foreign member", _never_produced),
    ("other-state", "only other files enter that state", _states_of_others),
    ("habit", "the project often leaves a switch partial without a default", _is_a_habit),
)

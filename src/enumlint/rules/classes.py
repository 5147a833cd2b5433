"""The classes of site that are meant to have every member. docs/intent.md lists them."""

import re
from collections.abc import Callable

from enumlint.model.names import lower_words, lowered, unqualified, words
from enumlint.model.vocabulary import MEMBER_NOUNS, is_about_names
from enumlint.rules.situation import Situation

HALF, MOST, THREE_QUARTERS, NEARLY_ALL = 0.5, 0.6, 0.75, 0.8  # of the members
FEW_GAPS = 4
_Test = Callable[[Situation], bool]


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
    is_called_so = situation.gives_strings and is_about_names(situation.site.name)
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
    stems = (re.sub(r"(?:i?e)?s$", "", each) for each in parts if each not in MEMBER_NOUNS)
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

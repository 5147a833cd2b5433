"""Members that are no values, known by their use and place, since every project names them anew."""

from collections.abc import Collection
from functools import reduce
from itertools import takewhile
from operator import or_

from enumlint.model.enums import Enum
from enumlint.model.names import Affixes, lower_words, lowered, words
from enumlint.model.vocabulary import MEMBER_LISTS, NO_CHOICE, NOTHINGS, SAYS_LAST
from enumlint.rules.situation import Context, Situation, is_produced


def is_count(context: Context, enum: Enum, name: str) -> bool:
    """It stands last, and sizes an array, ends a loop, says that it stays last, or is a plural."""
    parts, last = lower_words(name), enum.enumerators[-1]
    if name != last.name and not name.lower().endswith("s"):
        return False
    prefix = Affixes.shared_by(each.name for each in enum.enumerators if each.name != name).prefix
    if name != last.name:  # as PR_MODES is beside PR_MODE_TCP
        return bool(prefix) and "".join(parts) == "".join(lowered(prefix)) + "s"
    uses = context.uses(enum, [name])[name]
    nouns = MEMBER_LISTS.union(f"{word}s" for word in lowered((*words(enum.name), *prefix)))
    is_plural = not nouns.isdisjoint(parts[-1:]) and not is_produced(uses)
    says_so = bool(SAYS_LAST.search(context.comment_on(last)))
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
        for name, uses in situation.uses_of_gaps.items()
        if (value := members[name].value) and any(use.kind == "bits" for use in uses)
        if not bits & ~value or (not bits & value and not are_flags)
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
    found = [gap for gap in gaps if not NO_CHOICE.isdisjoint(situation.stem(gap)[-1:])]
    is_initial = situation.is_parser and gaps == (first,) and _is_a_starting_value(situation, first)
    found += [first] if is_initial or "".join(situation.stem(first)) in NOTHINGS else []
    found = [] if situation.traits.is_positional else found
    return found + (negative if len(negative) == 1 else [])


def _is_a_starting_value(situation: Situation, name: str) -> bool:
    uses = situation.uses_of_gaps[name]
    return situation.stem(name)[:1] == ("no",) or any(use.kind == "returned" for use in uses)

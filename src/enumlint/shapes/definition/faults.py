"""duplicate-value and stale-marker: a number that was copied, or a count that was outgrown."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from enumlint.model import vocabulary
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.findings import NAMES, Finding, Related
from enumlint.model.groups import grouped
from enumlint.model.names import Affixes, listed, lower_words, lowered, unqualified, words
from enumlint.model.sites import EnumDefinition
from enumlint.model.vocabulary import ALIASES
from enumlint.rules.findings import finding
from enumlint.rules.judge import Criteria
from enumlint.rules.situation import Checklist, Context, abbreviates

_LASTS = frozenset({"max", "maximum", "last"})
_FIRST_FEW = 8
_SAYS_NOTHING = frozenset(
    {"value", "val", "enum", "entry", "entries", "values", "id", "index", "type", "types", "of"}
)
MARKING = _LASTS | vocabulary.COUNTS | {"end"}
MOST_DUPLICATES = 2  # with more, sharing a value is the enum's habit
_FEWEST_NUMBERED = 4
_ALIKE = 0.75


def is_bare_marker(name: str, members: Sequence[str], enum_name: str | None) -> bool:
    """`kMaxValue` and `NUM_INKS` speak for all of `Ink`. `LAST_DARK` speaks for a part."""
    others = [each for each in members if MARKING.isdisjoint(lower_words(each))]
    prefix, suffix = Affixes.shared_by(others)
    own = lowered((*prefix, *suffix, *words(enum_name or "")))
    rest = [word for word in lower_words(name) if word not in MARKING and word not in own]
    return len(rest) < len(lower_words(name)) and all(
        word in _SAYS_NOTHING
        or word.removesuffix("s") in own
        or word.removesuffix("es") in own
        or (enum_name is None and len(rest) == 1)  # it may yet be the enum's name
        for word in rest
    )


def stale_markers(site: EnumDefinition, criteria: Criteria) -> Iterator[Finding]:
    enum, (checklist, _, context) = site.enum, criteria
    assert enum and checklist
    members, names = enum.enumerators, list(enum.values)
    known = (each for each in members[2:] if each.value is not None)
    markers = [each for each in known if not MARKING.isdisjoint(lower_words(each.name))]
    for marker in markers:
        if not is_bare_marker(marker.name, names, unqualified(enum.name)):
            continue
        # A last-member marker has the value of one. A count is one more.
        is_alias = marker.is_explicit and len(checklist.aliases[marker.key]) > 1
        is_last = is_alias and not _LASTS.isdisjoint(lower_words(marker.name))
        first_outside = (marker.value or 0) + (is_last or not marker.is_explicit)
        beyond = _beyond(checklist, markers, first_outside)
        if not beyond or _is_meant(enum, context, marker, beyond):
            continue
        entry = next((each for each in site.entries if each.name == marker.name), None)
        stale = partial(finding, "stale-marker", site, entry=entry)
        if marker.is_explicit and _is_written_after(marker, beyond, enum):
            fact = f"in {site.describe()}, {NAMES} is too small to cover {listed(beyond)}"
            yield stale(fact, [marker.name], f"{NAMES} is {marker.value}")
        elif not is_last and marker is markers[-1]:  # or else a later marker counts the rest
            uses = context.uses(enum, [marker.name])[marker.name]
            size = next((use for use in uses if use.kind == "size"), None)
            if size and not _are_set_apart(enum, context, beyond):
                fact = f"in {site.describe()}, {NAMES} stands before {listed(beyond)}"
                array = Related(size.location, f"this array has no slot for {listed(beyond)}")
                yield stale(fact, [marker.name], related=[array])


def _is_meant(enum: Enum, context: Context, marker: Enumerator, beyond: list[str]) -> bool:
    """It counts an enum that starts at one, or ends a range that the code keeps others out of."""
    members, parts = enum.enumerators, lower_words(marker.name)
    if not vocabulary.COUNTS.isdisjoint(parts):
        return marker.value == len({each.value for each in members if each is not marker})
    starts = {partner for word in parts for partner in vocabulary.PARTNERS.get(word, ())}
    if all(starts.isdisjoint(lower_words(each.name)) for each in members):
        return False
    return _are_set_apart(enum, context, beyond)


def _are_set_apart(enum: Enum, context: Context, names: list[str]) -> bool:
    # The first few mostly settle it, and a search for hundreds is slow.
    groups = (names[:_FIRST_FEW], names[_FIRST_FEW:])
    uses = (each for group in filter(None, groups) for each in context.uses(enum, group).values())
    return any(use.kind == "compared" for each in uses for use in each)


def _beyond(checklist: Checklist, markers: list[Enumerator], value: int) -> list[str]:
    """The real members that carry on from `value`, one after the other. A jump is meant."""
    by_value = {
        each.value: each
        for each in reversed(checklist.enum.enumerators)
        if each not in markers
        and not each.is_derived
        and each.name not in checklist.nulls | checklist.markers
    }
    beyond = []
    while value in by_value and value - 1 in checklist.enum.values.values():
        beyond.append(by_value[value].name)
        value += 1
    return beyond


def _is_written_after(marker: Enumerator, beyond: list[str], enum: Enum) -> bool:
    """Members that follow a marker may be meant to lie outside it. Those before it cannot be."""
    is_dense = all((enum.values[name] or 0) < 2 * len(enum.members) + 2 for name in beyond)
    return enum.places[beyond[0]] < enum.places[marker.name] and is_dense


def duplicate_values(site: EnumDefinition, criteria: Criteria) -> Iterator[Finding]:
    checklist = criteria.checklist
    assert checklist
    written = (checklist.by_name[each.name] for each in site.entries if each.name and each.text)
    known = (each for each in written if each.value is not None)
    numbered = [each for each in known if not _may_be_an_alias(checklist, each)]
    by_value = grouped((each.value, each) for each in numbered)
    shared = [group for group in by_value.values() if len(group) > 1]
    may_be_a_habit = len(shared) > 1 and len(numbered) < 10 * MOST_DUPLICATES
    if len(by_value) < _FEWEST_NUMBERED or len(shared) > MOST_DUPLICATES or not _is_a_run(numbered):
        return
    for first, second, *more in shared:
        # Each group of flags may have a zero of its own.
        are_zeros = first.value == 0 and numbered.index(second) > numbered.index(first) + 1
        is_explained = first.name in site.explained or second.name in site.explained
        if more or are_zeros or is_explained or _are_synonyms(first.name, second.name, checklist):
            continue
        entry = next(each for each in site.entries if each.name == second.name)
        fact = f"in {site.describe()}, {first.name} and {second.name} are both {entry.text}"
        found = finding("duplicate-value", site, fact, [first.name, second.name], entry=entry)
        yield replace(found, is_doubtful=may_be_a_habit)


def _may_be_an_alias(checklist: Checklist, member: Enumerator) -> bool:
    stem = lowered(checklist.affixes.stem(member.name))
    is_sentinel = member.name in checklist.markers or member.name in checklist.nulls
    return is_sentinel or not ALIASES.isdisjoint(stem)


def _is_a_run(members: list[Enumerator]) -> bool:
    """Most members are one more than the one before, or twice as much."""
    values = [each.value or 0 for each in members]
    steps = [(one, other) for one, other in pairwise(values) if one != other]
    counting = sum(other == one + 1 for one, other in steps)
    doubling = sum(other == max(1, 2 * one) for one, other in steps)
    falling = sum(other < one for one, other in steps)
    return max(counting, doubling) >= _ALIKE * len(steps) and falling <= 2


def _are_synonyms(one: str, other: str, checklist: Checklist) -> bool:
    """As in `GRAY` and `GREY`, `WAIT` and `WAIT_EXT`, `MSG` and `MESSAGE`, `V760` and `V770`."""
    stems = sorted(map(checklist.affixes.bare, (one, other)), key=len)
    own, theirs = set(lower_words(one)), set(lower_words(other))
    is_alike = difflib.SequenceMatcher(None, stems[0], stems[1]).ratio() >= _ALIKE
    is_respelled = is_alike and len(own & theirs) <= len(checklist.affixes.prefix)
    are_versions = re.sub(r"\d{2,}", "", one) == re.sub(r"\d{2,}", "", other)
    return is_respelled or are_versions or own <= theirs or theirs <= own or abbreviates(*stems)

"""duplicate-value: a number that was copied from one hand-numbered member to another."""

import difflib
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from enumlint.model.enums import Enumerator
from enumlint.model.findings import Finding
from enumlint.model.groups import grouped
from enumlint.model.names import lower_words, lowered
from enumlint.model.sites import EnumDefinition
from enumlint.model.vocabulary import ALIASES
from enumlint.rules.checklist import Checklist, abbreviates
from enumlint.rules.findings import finding
from enumlint.rules.judge import Criteria

MOST_DUPLICATES = 2  # with more, sharing a value is the enum's habit
_FEWEST_NUMBERED = 4
_ALIKE = 0.75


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

"""Whether a copy's numbers are passed to or from its original's code, and so must agree."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial

from enumlint.copies.fit import are_equal
from enumlint.copies.site import Copy
from enumlint.model.sites import Entry
from enumlint.project.graph import Project
from enumlint.reading.feature import Lookup
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.encoding import encode
from enumlint.syntax.source import Source

_OPERAND = r"\(?(?:\w+::)*(-?\w+)\)?"
_CONVERTS = re.compile(
    rf"(?:case\s+{_OPERAND}\s*:|==\s*{_OPERAND}\s*\))[\s{{]*(?:return|[\w.>*-]+\s*=)\s*"
    rf"(?:\(\w+\)\s*|\w+_cast<[^<>]*>)?{_OPERAND}"
)
_Pairs = set[tuple[str, str]]
_AGREEING = 1 / 3  # of its values; with fewer, it has a numbering of its own


def differing(copy: Copy) -> list[tuple[Entry, int]]:
    """Each entry whose value is not the original's, with that."""
    values = copy.enum.values if copy.enum else {}
    return [
        (entry, value)
        for entry in copy.entries
        if entry.value is not None and (value := values.get(entry.name or "")) is not None
        if not are_equal(entry.value, value)
        if entry.name not in copy.shifted
    ]


def do_values_cross(copy: Copy, lookup: Lookup, is_cast: bool = False) -> bool:
    if not (others := differing(copy)):
        return True
    known = sum(each.value is not None and bool(each.name) for each in copy.entries)
    agreeing = known - len(others)
    is_surely_shared = is_cast or bool(copy.declared) or copy.has_same_names
    is_likely_shared = agreeing >= max(2, _AGREEING * known) or _is_shifted_by_gaps(copy)
    return (is_surely_shared or is_likely_shared) and not _is_converted(copy, lookup)


def _is_shifted_by_gaps(copy: Copy) -> bool:
    """It is what numbering the original without the missing members would give."""
    assert copy.enum
    own = {entry.name: entry.value for entry in copy.entries if entry.name}
    missing = 0
    for member in copy.enum.enumerators:
        if member.name not in own:
            missing += not member.is_derived
        elif member.value is None or own[member.name] != member.value - missing:
            return False
    return True


def _is_converted(copy: Copy, lookup: Lookup) -> bool:
    """Some function maps most of the members that differ to the copy's numbers or names."""
    assert copy.enum
    enum, entries = copy.enum, [entry for entry, _ in differing(copy)]
    names = {entry.name or "" for entry in entries}
    work_out = partial(conversions, lookup.project, enum.path, names)
    pairs = lookup.remembered(("conversions", enum.identity, sorted(names)), _Pairs, work_out)
    mapped = sum(
        not pairs.isdisjoint({(entry.name, entry.text), (entry.name, str(entry.value))})
        for entry in entries
    )
    return 2 * mapped >= len(entries)


def conversions(project: Project, home: str, names: Collection[str]) -> _Pairs:
    """Each of `names` with what some `case` or `if` turns it into, or makes it from."""
    wanted, pairs = set(map(encode, names)), _Pairs()
    for path in project.files_that_see(home):
        if 2 * len(project.texts.words_among(path, wanted)) >= len(wanted):
            others = project.texts.source(path).derived(_conversions_in)
            pairs.update((name, other) for name in names for other in others.get(name, ()))
    return pairs


def _conversions_in(source: Source) -> dict[str, set[str]]:
    others = defaultdict(set)
    for label, tested, result in _CONVERTS.findall(source.code):
        if (one := _plain(label or tested)) != (other := _plain(result)):
            others[one].add(other)
            others[other].add(one)
    return others


def _plain(operand: str) -> str:
    digits = operand.removeprefix("-")
    number = number_in(digits)
    return operand if number is None else operand.replace(digits, str(number))

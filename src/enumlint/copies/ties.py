"""What the code shows of two enums: whether they are tied, and whether their numbers must agree."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import Literal

from enumlint.copies.catalogue import KnownEnum
from enumlint.copies.fit import are_equal
from enumlint.copies.site import Copy
from enumlint.model.names import words
from enumlint.model.sites import Entry
from enumlint.project.graph import Project
from enumlint.project.scope import Ownership
from enumlint.reading.feature import Lookup
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.lexer import IDENTIFIER, encode
from enumlint.syntax.source import Source

_OPERAND = r"\(?(?:\w+::)*(-?\w+)\)?"
_CONVERTS = re.compile(
    rf"(?:case\s+{_OPERAND}\s*:|==\s*{_OPERAND}\s*\))[\s{{]*(?:return|[\w.>*-]+\s*=)\s*"
    rf"(?:\(\w+\)\s*|\w+_cast<[^<>]*>)?{_OPERAND}"
)
_Pairs = set[tuple[str, str]]
_AGREEING = 1 / 3  # of its values; with fewer, it has a numbering of its own
Tie = Literal["cast", "assertion", "converter", "comment", "directive", ""]
_ASSERTION = re.compile(r"(?i)static_assert\s*\([^;]*")
_TYPE = r"\s*+(?:\w*+::)*+(\w++)\s*+"
_CAST = re.compile(rf"_cast\s*<{_TYPE}>|\({_TYPE}\)(?=\s*[\w(])")
_SAYS_SAME = re.compile(r"(?i)\b(?:in (?:sync|step)|mirror|cop(?:y|ied)|must match|same as)")
_FEWEST_MIRRORED = 6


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
        if 2 * len(project.text(path).words & wanted) >= len(wanted):
            others = project.text(path).source.derived(_conversions_in)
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


class Ties:
    def __init__(self, project: Project, ownership: Ownership) -> None:
        self._project = project
        self._ownership = ownership

    def between(self, copy: KnownEnum, original: KnownEnum, matched: Mapping[str, str]) -> Tie:
        if copy.name == original.name:
            return ""  # the text cannot tell which of them a name means
        if self._comment_names(copy, original) or self._comment_names(original, copy):
            return "comment"
        project = self._project
        seeing = project.files_that_see(copy.path) & project.files_that_see(original.path)
        paths = sorted(each for each in seeing if not self._ownership.is_vendored(each))
        if any(self._asserts(path, copy, original) for path in paths):
            return "assertion"
        pairs = conversions(project, copy.path, matched) if paths else set()
        if 2 * len(pairs & matched.items()) >= len(matched):
            # Any two enums may have a converter. Only a C API's long one mirrors the other.
            is_c_api = 'extern "C"' in project.text(copy.path).source.code
            return "converter" if is_c_api and len(matched) >= _FEWEST_MIRRORED else ""
        ways = ((copy, original), (original, copy))
        return "cast" if any(self._casts(path, *each) for path in paths for each in ways) else ""

    def _casts(self, path: str, target: KnownEnum, source: KnownEnum) -> bool:
        """An enum without a name is passed as an integer, by a file that includes it itself."""
        text = self._project.text(path)
        if not target.name or encode(target.name) not in text.words:
            return False
        is_included = not source.name and source.path in self._project.headers_of(path)
        has_source = is_included or encode(source.name) in text.words
        return has_source and target.name in text.source.derived(_cast_types)

    def _asserts(self, path: str, one: KnownEnum, other: KnownEnum) -> bool:
        if self._project.text(path).words.isdisjoint(map(encode, one.members)):
            return False
        beside = self._project.text(path).source.derived(_asserted_together)
        return any(beside[name].intersection(other.members) for name in beside.keys() & one.members)

    def follows(self, enum: KnownEnum, other: KnownEnum) -> bool:
        """Whether its comment says that it must be like `other`."""
        return self._comment_names(enum, other) and bool(_SAYS_SAME.search(self._comment_on(enum)))

    def _comment_names(self, enum: KnownEnum, other: KnownEnum) -> bool:
        is_telling = len(words(other.name)) > 1 and other.name != enum.name
        has_name = is_telling and encode(other.name) in self._project.text(enum.path).words
        return has_name and other.name in IDENTIFIER.findall(self._comment_on(enum))

    def _comment_on(self, enum: KnownEnum) -> str:
        return self._project.text(enum.path).comments_around(enum.line, enum.line)


def _cast_types(source: Source) -> set[str]:
    return {named or plain for named, plain in _CAST.findall(source.code)}


def _asserted_together(source: Source) -> dict[str, set[str]]:
    """For each name in a static assertion, all the names in its assertions."""
    beside = defaultdict(set)
    for names in map(IDENTIFIER.findall, _ASSERTION.findall(source.code)):
        for name in names:
            beside[name].update(names)
    return beside

"""What every file can be asked: its sites, what a fix did to it, and what one of its lines is."""

import operator
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations
from types import GenericAlias
from typing import ClassVar, Literal, NamedTuple, cast

import msgspec
from msgspec import Struct

from enumlint.model.facts import Facts
from enumlint.model.locations import VariantPlan
from enumlint.model.names import listed
from enumlint.model.sites import Site
from enumlint.reading.file import read_file
from enumlint.reading.finder import Finder
from enumlint.registry import FEATURES, SHAPES, language_of
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.questions import ReadEnums
from enumlint.semantics.unit import Task, Unit
from enumlint.syntax.summary import Summary

NOT_TAKEN = "no configuration that was tried takes its #if branch; -D or -U may bring it in"
_FEWEST_SORTED = 4  # rows; fewer are often in order by chance
_SEARCHES_IN_HALVES = re.compile(r"bsearch|binary_search|(?:lower|upper)_bound|equal_range")
_TESTS_A_PREFIX = re.compile(
    r"(?i)strn\w*cmp|memcmp|strstr|starts_?with|prefix|compare\s*\(\s*0|find\s*\([^()]*,\s*0"
)


class Summarise(Task[Summary], frozen=True):
    reads_includes: ClassVar[bool] = False

    def run(self, unit: Unit) -> Summary:
        return unit.project.summary(unit.job.path)


class ReadSites(Task[Facts], frozen=True):
    with_plan: bool = False
    with_errors: bool = False

    def result_type(self) -> type[Facts]:
        return _stored_facts()

    def run(self, unit: Unit) -> Facts:
        if language := language_of(unit.job.path):
            return language.read(unit.job.path, unit.project.tree.read(unit.job.path))
        return read_file(unit, SHAPES, self.with_errors, self.with_plan)


@cache
def _stored_facts() -> type[Facts]:
    """`Facts`, with every type of site named, as decoding needs."""
    sites = GenericAlias(tuple, (reduce(operator.or_, FEATURES), ...))
    stored = msgspec.defstruct("StoredFacts", [("sites", sites, ())], bases=(Facts,))
    return cast(type[Facts], stored)


class DescribeLine(Task[str], frozen=True):
    line: int

    def run(self, unit: Unit) -> str:
        source = unit.target
        start, end = source.line_offset(self.line), source.line_offset(self.line + 1)
        if not source.code[start:end].strip():
            return "the line holds no code"
        if source.branch_at(start).is_disabled:
            return "it is under #if 0"
        for line in source.preprocessor_lines:
            if line.start <= start < line.end:
                if line.keyword == "define":
                    return "it defines a macro; a site in a macro is read where the macro is used"
                return "it is a preprocessor line"
        declaration = source.declaration_at(end - len(source.code[start:end].lstrip()))
        if declaration.is_enum:
            return "it defines an enum; `enumlint coverage NAME` shows the sites of that"
        stream = source.stream_of(declaration)
        for listing in reversed(list(Finder(unit, SHAPES).listings(stream))):
            last = min(listing.extent.stop, len(stream)) - 1
            if stream.tokens[listing.first].start < end and start < stream.tokens[last].end:
                if listing.is_likely_a_site(unit) and not Expansion(unit, []).is_live(start):
                    return NOT_TAKEN
                keys = listed([row.key for row in listing.rows if row.key], most=3)
                if keys:
                    return f"it was read, and its keys ({keys}) are not the members of one enum"
                return "it was read, and nothing ties it to an enum"
        return (
            "it is no switch, table, array, chain of tests, binding or list of members; "
            "a lone test, or a call with one or two members, is no site"
        )


class Addition(NamedTuple):
    """What a parse shows of a change."""

    kind: Literal["entry", "member", "directive"]  # copies and stubs have members
    name: str
    site: str = ""  # of an entry
    value: int | None = None  # of a copy's member


class Observation(Struct, frozen=True):
    contents: list[Addition]
    errors: list[str]
    sorted_tables: list[str]
    plan: VariantPlan


class Observe(Task[Observation], frozen=True):
    with_errors: bool  # a comment can bring none, but a directive makes more of a file be read
    with_enums: bool

    def run(self, unit: Unit) -> Observation:
        facts = ReadSites(with_plan=True, with_errors=self.with_errors).run(unit)
        contents = [Addition("directive", each.action) for each in facts.directives]
        errors, sorted_tables = list(facts.errors), []
        if unit.job.is_c:
            # Searched once, since a file may hold thousands of sites.
            tests_a_prefix = bool(_TESTS_A_PREFIX.search(unit.target.code))
            searches_in_halves = bool(_SEARCHES_IN_HALVES.search(unit.target.code))
            for site in facts.sites:
                contents += (Addition("entry", each.name or "", site.name) for each in site.entries)
                errors += _lookup_faults(site, tests_a_prefix)
                sorted_tables += [site.name] if _is_sorted(site, searches_in_halves) else []
            for enum in ReadEnums().run(unit) if self.with_enums else ():
                members = enum.enumerators
                contents += (Addition("member", each.name, value=each.value) for each in members)
        else:
            for site in facts.sites:
                contents += (
                    Addition("member", each.text or "", value=each.value) for each in site.entries
                )
        return Observation(contents, errors if self.with_errors else [], sorted_tables, facts.plan)


def _lookup_faults(site: Site, tests_a_prefix: bool) -> Iterator[str]:
    """The ways in which a new entry could change what a search finds for an old one."""
    texts, traits = [entry.text for entry in site.entries if entry.text], site.traits()
    for text in (Counter(texts) - Counter(set(texts))).elements():
        yield f'another entry already has the string "{text}"'
    if (traits.is_searched or traits.direction == "to-member") and tests_a_prefix:
        for one, other in combinations(texts, 2):
            if other.startswith(one):
                yield f'a test of prefixes would find "{one}" in place of "{other}"'


def _is_sorted(site: Site, searches_in_halves: bool) -> bool:
    """Whether a binary search may rely on the order of its strings."""
    texts = list(filter(None, site.texts))
    is_meant = len(texts) >= _FEWEST_SORTED or (bool(texts) and searches_in_halves)
    is_sorted = texts in (sorted(texts), sorted(texts, key=str.lower))
    return site.traits().is_searched and is_meant and is_sorted

"""What a parse shows of a file, so that a fix can be compared with what it set out to do."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct

from enumlint.copies.site import Copy
from enumlint.model.sites import Site
from enumlint.model.variants import VariantPlan
from enumlint.semantics.questions import ReadEnums
from enumlint.semantics.unit import Task, Unit
from enumlint.workspace.tasks import ReadSites

_FEWEST_SORTED = 4  # rows; fewer are often in order by chance
_SEARCHES_IN_HALVES = re.compile(r"bsearch|binary_search|(?:lower|upper)_bound|equal_range")
_TESTS_A_PREFIX = re.compile(
    r"(?i)strn\w*cmp|memcmp|strstr|starts_?with|prefix|compare\s*\(\s*0|find\s*\([^()]*,\s*0"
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
        for site in facts.sites:
            if not unit.job.is_c:
                is_copy = isinstance(site, Copy)
                contents += (
                    Addition("member", each.text or "", value=each.value if is_copy else None)
                    for each in site.entries
                )
            else:
                contents += (Addition("entry", each.name or "", site.name) for each in site.entries)
                errors += _lookup_faults(site, unit.target.code)
                sorted_tables += [site.name] if _is_sorted(site, unit.target.code) else []
        for enum in ReadEnums().run(unit) if self.with_enums and unit.job.is_c else ():
            contents += (
                Addition("member", name, value=value) for name, value in enum.values.items()
            )
        return Observation(contents, errors if self.with_errors else [], sorted_tables, facts.plan)


def _lookup_faults(site: Site, code: str) -> Iterator[str]:
    """The ways in which a new entry could change what a search finds for an old one."""
    texts, traits = [entry.text for entry in site.entries if entry.text], site.traits()
    for text in (Counter(texts) - Counter(set(texts))).elements():
        yield f'another entry already has the string "{text}"'
    if (traits.is_searched or traits.direction == "to-member") and _TESTS_A_PREFIX.search(code):
        for one, other in combinations(texts, 2):
            if other.startswith(one):
                yield f'a test of prefixes would find "{one}" in place of "{other}"'


def _is_sorted(site: Site, code: str) -> bool:
    """Whether a binary search may rely on the order of its strings."""
    texts = list(filter(None, site.texts))
    is_meant = len(texts) >= _FEWEST_SORTED or bool(texts and _SEARCHES_IN_HALVES.search(code))
    is_sorted = texts in (sorted(texts), sorted(texts, key=str.lower))
    return site.traits().is_searched and is_meant and is_sorted

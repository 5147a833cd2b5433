"""What a parse shows of a file, so that a fix can be compared with what it set out to do."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct

from enumlint.copies.site import Copy
from enumlint.model.facts import Facts
from enumlint.model.insertions import Addition
from enumlint.model.variants import VariantPlan
from enumlint.reading.enums import ReadEnums
from enumlint.reading.file import read_file
from enumlint.registry import SHAPES, language_of
from enumlint.semantics.jobs import Task
from enumlint.semantics.unit import Unit
from enumlint.workspace.tasks import ReadOtherLanguage


class Observation(Struct, frozen=True):
    contents: tuple[Addition, ...]
    errors: tuple[str, ...]
    plan: VariantPlan


class Observe(Task[Observation], frozen=True):
    with_errors: bool  # a comment can bring none, but a directive makes more of a file be read
    with_enums: bool

    def result_type(self) -> type[Observation]:
        return Observation

    def run(self, unit: Unit) -> Observation:
        is_foreign = bool(language_of(unit.job.path))
        if is_foreign:
            facts = ReadOtherLanguage().run(unit)
        else:
            facts = read_file(unit, SHAPES, self.with_errors, with_plan=True)
        contents = [Addition("directive", each.action) for each in facts.directives]
        for site in facts.sites:
            contents += (
                Addition("", each.text or "", each.value if isinstance(site, Copy) else None)
                if is_foreign
                else Addition(site.name, each.name or "")
                for each in site.entries
            )
        for enum in ReadEnums().run(unit) if self.with_enums and not is_foreign else ():
            contents += (Addition("", each.name, each.value) for each in enum.enumerators)
        errors = (*facts.errors, *_repeated_strings(facts)) if self.with_errors else ()
        return Observation(tuple(contents), errors, facts.plan)


class ObserveOtherLanguage(Observe, frozen=True):
    reads_includes: ClassVar[bool] = False


def _repeated_strings(facts: Facts) -> Iterator[str]:
    """Where a string is looked up, a second entry with it would take over from the first."""
    for site in facts.sites:
        texts = Counter(entry.text for entry in site.entries if entry.text)
        for text in (texts - Counter(texts.keys())).elements():
            yield f'another entry already has the string "{text}"'

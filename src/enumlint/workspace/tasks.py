"""What every file can be asked, whatever sites it holds."""

import operator
from functools import cache, reduce
from types import GenericAlias
from typing import ClassVar, cast

import msgspec

from enumlint.model.facts import Facts
from enumlint.reading.file import read_file
from enumlint.registry import FEATURES, SHAPES, language_of
from enumlint.semantics.jobs import Task
from enumlint.semantics.unit import Unit
from enumlint.syntax.summary import Summary


class Summarise(Task[Summary], frozen=True):
    reads_includes: ClassVar[bool] = False

    def run(self, unit: Unit) -> Summary:
        return unit.project.summary(unit.job.path)


class ReadSites(Task[Facts], frozen=True):
    with_plan: bool = False

    def result_type(self) -> type[Facts]:
        return _stored_facts()

    def run(self, unit: Unit) -> Facts:
        return read_file(unit, SHAPES, with_errors=False, with_plan=self.with_plan)


class ReadOtherLanguage(ReadSites, frozen=True):
    reads_includes: ClassVar[bool] = False

    def run(self, unit: Unit) -> Facts:
        path = unit.job.path
        language = language_of(path)
        assert language
        return language.read(path, unit.project.tree.read(path))


@cache
def _stored_facts() -> type[Facts]:
    """`Facts`, with every type of site named, as decoding needs."""
    sites = GenericAlias(tuple, (reduce(operator.or_, FEATURES), ...))
    return cast(
        type[Facts], msgspec.defstruct("StoredFacts", [("sites", sites, ())], bases=(Facts,))
    )

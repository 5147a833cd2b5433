"""What every file can be asked, whatever sites it holds."""

import operator
from functools import cache, reduce
from types import GenericAlias
from typing import ClassVar, cast

import msgspec

from enumlint.model.facts import Facts
from enumlint.model.names import listed
from enumlint.reading.file import read_file
from enumlint.reading.finder import Finder
from enumlint.registry import FEATURES, SHAPES, language_of
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.unit import Task, Unit
from enumlint.syntax.summary import Summary

NOT_TAKEN = "no configuration that was tried takes its #if branch; -D or -U may bring it in"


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

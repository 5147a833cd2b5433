"""The preprocessor lines of a whole unit, in the order that clang would meet them."""

import re
from collections import defaultdict
from functools import cache, cached_property
from operator import itemgetter
from typing import NamedTuple

from enumlint.model.groups import grouped
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import Definition, definitions
from enumlint.syntax.preprocessor import Branch, expression_of
from enumlint.syntax.source import Source

Order = tuple[int, ...]  # the offsets of the #include lines that lead to a place, and its own
_Changes = dict[str, list[tuple[int, Definition | None]]]  # of one file: by macro, with offsets

_NEVER_COMPILES = re.compile(r"\s*(_?[sS]tatic_assert)\s*\(\s*(?:false|0)\s*[,)&][^;]*;\s*")


class FileBranch(NamedTuple):
    source: Source
    branch: Branch

    def tested_names(self) -> set[str]:
        """In the #if lines of its own file that decide on it."""
        around = (each for each in self.branch.nesting() if not each.is_guard)
        tests = (expression_of(each) for branch in around for each in (*branch.earlier(), branch))
        return set(IDENTIFIER.findall(" ".join(tests))) - {"defined"}


class MacroChange(NamedTuple):
    """A #define, or without a definition an #undef."""

    order: Order
    place: FileBranch
    definition: Definition | None


class UnitLines:
    def __init__(self, unit: Unit) -> None:
        self.includes = dict([*unit.headers, (unit.target, unit.target_includes)])
        self._by_name = {source.name: source for source in self.includes}
        self.changes = cache(self._changes)
        self.is_left_to_the_build = cache(self._is_left_to_the_build)
        firsts = [*unit.project.forced_includes(unit.job.flags), unit.job.start]
        self.roots = [self._by_name[name] for name in firsts]

    @cached_property
    def _orders(self) -> dict[Source, Order]:
        orders: dict[Source, Order] = {}

        def enter(source: Source, order: Order) -> None:
            orders[source] = order
            for offset, header in source.headers.items():
                if (included := self.included_by(source, header)) and included not in orders:
                    enter(included, (*order, offset))

        for number, root in enumerate(self.roots):
            if root not in orders:
                enter(root, (number,))
        return orders

    @cached_property
    def included_at(self) -> dict[Source, list[FileBranch]]:
        lines = [
            ((*order, offset), included, place_at(source, offset))
            for source, order in self._orders.items()
            for offset, header in source.headers.items()
            if (included := self.included_by(source, header))
        ]
        return grouped(each[1:] for each in sorted(lines, key=itemgetter(0)))

    @cached_property
    def _changes_by_source(self) -> list[tuple[Source, _Changes]]:
        return [(each, changes) for each in self._orders if (changes := each.derived(_changes_in))]

    def order_of(self, source: Source, offset: int) -> Order:
        return *self._orders.get(source, ()), offset

    def included_by(self, source: Source, header: str) -> Source | None:
        return self._by_name.get(self.includes[source].get(header) or "")

    def _changes(self, macro: str) -> list[MacroChange]:
        found = (
            MacroChange(self.order_of(source, offset), place_at(source, offset), definition)
            for source, changes in self._changes_by_source
            for offset, definition in changes.get(macro, ())
        )
        return sorted(found, key=lambda each: each.order)

    def _is_left_to_the_build(self, macro: str) -> bool:
        """No header derives it. One may give it a default, under a test of the macro itself."""
        places = (change.place for change in self.changes(macro) if change.definition)
        return all(each.branch.is_disabled or macro in each.tested_names() for each in places)

    def errors(self) -> list[FileBranch]:
        """The branches that no build can take."""
        return [place for source in self._orders for place in source.derived(_errors_in)]


def _errors_in(source: Source) -> list[FileBranch]:
    starts = [
        line.start
        for line in source.preprocessor_lines
        if line.keyword == "error" or line.argument.startswith("GCC error")
    ]
    if "tatic_assert" in source.code:
        spans = ((each.start, each.end or each.start) for each in source.conditionals.branches)
        alone = (_NEVER_COMPILES.fullmatch(source.outline.bare, *span) for span in spans)
        starts += (each.start(1) for each in alone if each)
    return [place_at(source, start) for start in starts]


def place_at(source: Source, offset: int) -> FileBranch:
    return FileBranch(source, source.branch_at(offset))


def _changes_in(source: Source) -> _Changes:
    changes: _Changes = defaultdict(list)
    for line in source.preprocessor_lines:
        if line.keyword == "undef":
            changes[line.argument].append((line.start, None))
        elif line.keyword == "define":
            for definition in definitions([line]):
                changes[definition.name].append((line.start, definition))
    return changes

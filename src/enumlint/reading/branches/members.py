"""The branches that decide which members an enum has."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from enumlint.reading.branches.trial import FileBranch, UnitLines, place_at
from enumlint.semantics.unit import Unit
from enumlint.syntax.enum_text import conditional_members, enum_texts
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import Definition, macros_behind
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source

_KEYWORDS = frozenset({"enum", "class", "struct", "typedef", "int", "unsigned", "char", "std"})
_DECORATES = re.compile(r"__attribute__|__declspec|\[\[")


class EnumBranches(NamedTuple):
    words: frozenset[str]  # its name and its members
    name: str
    place: FileBranch  # of the whole definition
    written: list[FileBranch]  # those in its own body
    supplied: list[FileBranch]  # those in the fragments and macros that list its members
    clashes: list[tuple[FileBranch, ...]]  # each pair that has the same member


def varying_enums(unit: Unit, lines: UnitLines, words: set[str]) -> Iterator[EnumBranches]:
    """The project's enums that have one of `words`, and may differ between configurations."""
    for source in (unit.target, *(source for source, _ in unit.headers)):
        if os.path.isabs(source.name):
            continue
        for enum in source.derived(_enums):
            is_self_contained = not enum.has_lines and unit.macros.keys().isdisjoint(enum.words)
            if is_self_contained and enum.words.isdisjoint(words):
                continue
            macros = macros_behind(enum.words, unit.macros)
            fragments = dict(_fragments(unit, lines, source, enum.declaration))
            all_words = enum.words.union(
                *(unit.macros[name].identifiers for name in macros),
                *((fragments[each] or each).words for each in fragments),
            )
            if not all_words.isdisjoint(words):
                supplied = [*_in_macros(lines, macros), *_in_fragments(fragments)]
                yield enum.branches._replace(words=all_words, supplied=supplied)


class _Written:
    """An enum as its own file shows it, whatever the unit."""

    def __init__(self, source: Source, declaration: Declaration) -> None:
        self._source = source
        self.declaration = declaration
        self.words = frozenset(IDENTIFIER.findall(source.text_of(declaration))) - _KEYWORDS
        self.has_lines = bool(source.outline.preprocessor_lines_in(*declaration.bodies[0]))

    @cached_property
    def branches(self) -> EnumBranches:
        source, declaration = self._source, self.declaration
        members = conditional_members(source, declaration).values()
        home = place_at(source, declaration.bodies[0][1])  # rival branches may each hold a head
        places = [[FileBranch(source, one) for one in dict.fromkeys(each)] for each in members]
        clashes: list[tuple[FileBranch, ...]] = [pair for own in places for pair in pairwise(own)]
        text = next(enum_texts(source.outline.bare, *declaration[:2]), None)
        name = f"{declaration.owner}::{text.name}" if text and text.name else ""
        written = dict.fromkeys(place for own in places for place in own)
        return EnumBranches(self.words, name, home, list(written), [], clashes)


def _enums(source: Source) -> list[_Written]:
    """Those within a function too."""
    if "enum" not in source.code:
        return []
    bare, found = source.outline.bare, []
    for declaration in source.outline.declarations:
        if declaration.is_enum:
            found.append(declaration)
        elif declaration.bodies:
            for each in enum_texts(bare, *declaration[:2]):
                body = each.body_start, each.end
                found.append(Declaration(each.start, each.end + 1, bodies=(body,), is_enum=True))
    return [_Written(source, each) for each in found]


def _in_macros(lines: UnitLines, macros: Iterable[str]) -> Iterator[FileBranch]:
    for change in (change for name in sorted(macros) for change in lines.changes(name)):
        body = change.definition.body if change.definition else ""
        if body.strip() and not _DECORATES.search(body):
            yield change.place


def supplying_entries(
    unit: Unit, lines: UnitLines, used: set[str], members: frozenset[str]
) -> list[FileBranch]:
    """The definitions of a site's macros that name a member, or only pass their argument on."""
    return [
        change.place
        for name in sorted(macros_behind(used, unit.macros))
        for change in lines.changes(name)
        if change.definition
        if not members.isdisjoint(IDENTIFIER.findall(change.definition.body))
        or (name in used and _passes_on(change.definition))
    ]


def _passes_on(definition: Definition) -> bool:
    parameters = IDENTIFIER.findall(definition.parameters or "")
    return definition.body.strip() in ("__VA_ARGS__", *parameters)


def _fragments(
    unit: Unit, lines: UnitLines, source: Source, declaration: Declaration
) -> Iterator[tuple[Source, Source | None]]:
    """Each with the section that the enum selects from it, if any."""
    for line in source.outline.preprocessor_lines_in(*declaration.bodies[0]):
        if fragment := lines.included_by(source, source.headers.get(line.start, "")):
            yield fragment, unit.section_of(fragment, source, line)


def _in_fragments(fragments: dict[Source, Source | None]) -> Iterator[FileBranch]:
    for source, section in fragments.items():
        for start, end in pairwise([*source.conditionals.stretch_starts, len(source.code)]):
            text = source.outline.bare[start:end]
            if text.strip() and (not section or text in section.outline.bare):
                yield place_at(source, start)

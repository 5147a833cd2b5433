"""A set or a plain array of members: `{A, B, C}`."""

import re
from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import asdict

from enumlint.model.names import unqualified
from enumlint.model.sites import MemberList, Site
from enumlint.reading.feature import Inserter, Shape, Template, is_also_an_array
from enumlint.reading.listing import Candidate, Chunk, Listing
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.rows import Row
from enumlint.reading.surroundings import Surroundings
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.shapes.table.listing import has_size_elsewhere
from enumlint.syntax.declarations import Variable, is_a_later_row, is_within_a_row, variable_of
from enumlint.syntax.expressions import name_in
from enumlint.syntax.outline import Declaration
from enumlint.syntax.tokens import Stream

_FEWEST = 3
_START = re.compile(
    r"\{[\s{]*+(?:\w++\s*::\s*)*+([A-Za-z_]\w*+)\s*,\s*(?:\w++\s*::\s*)*+(\w++)\s*,"
)


class _SetListing(KeyedListing, kw_only=True):
    is_sized: bool
    is_declared: bool
    stands_apart: ClassVar[bool] = True

    def may_be_about_an_enum(self, unknown: list[str], subject: Answer) -> bool:
        return self.is_declared and self.is_mostly(unknown)

    def look_around(self, around: Surroundings) -> None:
        around.note_unread(self.unread)
        if unqualified(self.name).isidentifier():
            around.note_additions(unqualified(self.name))

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> MemberList:
        name = unqualified(self.name)
        is_sized = self.is_sized or has_size_elsewhere(candidate, name, len(self.rows))
        return MemberList(**asdict(site), is_sized=is_sized)


def _declarations(unit: Unit) -> set[Declaration]:
    source, found, position = unit.target, set(), 0
    if unit.is_brief:
        return set()
    while len(unit.member_words) > 1 and (match := _START.search(source.outline.bare, position)):
        position = match.end()
        if match[1] != match[2] and unit.member_words.issuperset(match.groups()):
            found.add(declaration := source.declaration_at(match.start()))
            position = max(position, declaration.end)
    return {each for each in found if not each.is_enum}


def _find(unit: Unit, chunk: Chunk) -> Iterator[Listing]:
    stream, declared = chunk.stream, unit.lines_declared_complete
    is_wanted = declared or chunk.declaration in unit.derived(_declarations)
    if chunk.declaration.is_enum or not is_wanted:
        return
    for opener in stream.find("{"):
        if opener in stream.blocks or is_a_later_row(stream, opener):
            continue
        elements = stream.arguments(opener)
        if len(elements) < (1 if declared else _FEWEST) or not name_in(stream, elements[0]):
            continue
        rows = [Row(element, name_in(stream, element)) for element in elements]
        members = {row.word for row in rows} & unit.member_words
        holds_members = len(members) >= max(_FEWEST, len(rows) - 1)
        if not (declared or (holds_members and not is_within_a_row(stream, opener))):
            continue
        variable = variable_of(stream, opener)
        is_declared = unit.target.locate(stream.tokens[variable.first].at).line in declared
        is_plain = holds_members and _is_a_container(stream, opener, variable)
        if is_plain or (is_declared and all(row.key for row in rows)):
            head = stream.spell(range(variable.first, opener))
            is_sized = variable.bound or re.search(r"\barray <.* , ", head)
            yield _SetListing(
                name=variable.name,
                first=variable.first,
                extent=stream.group(opener),
                rows=[row for row in rows if row.key],
                unread=[row.extent for row in rows if not row.key],
                is_sized=bool(is_sized),
                is_declared=is_declared,
            )


def _is_a_container(stream: Stream, opener: int, variable: Variable) -> bool:
    """Not an argument, a local enum, or a row of some table."""
    text, parent = stream.text, stream.parent[opener]
    if parent == opener - 1 and stream.is_closed_at(parent, stream.after(opener) + 1):
        is_wrapper = text[parent] == "{" or "to_array" in text[variable.first : parent]
        opener, parent = (parent, stream.parent[parent]) if is_wrapper else (opener, parent)
    if text[parent - 1] == "for" and text[opener - 1] == ":":
        return True
    is_enum = variable.bound is None and "enum" in text[variable.first : opener]
    return stream.is_outermost(opener) and not is_enum


def _objection(site: MemberList, template: Template) -> str:
    return "the code states the number of its entries" if site.is_sized else ""


SHAPE = Shape(
    site_types=(MemberList,),
    declarations=lambda unit: unit.derived(_declarations),
    find_by_text=_find,
    repeats=is_also_an_array,
    inserter=Inserter(
        separator=r"\s*,?\s*", punctuation=",", yields_constants=False, objection=_objection
    ),
)

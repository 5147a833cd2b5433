"""What sort of container a table is, and what else is done with it."""

import re
from dataclasses import dataclass

from msgspec.structs import asdict

from enumlint.model import vocabulary
from enumlint.model.names import HINTING_ECHO, lower_words, unqualified
from enumlint.model.sites import Site, Table
from enumlint.reading.listing import Candidate
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.surroundings import Surroundings, may_add
from enumlint.semantics.probes import Answer
from enumlint.shapes.table.size import has_size_elsewhere, is_a_sized_field
from enumlint.syntax.expressions import looks_constant
from enumlint.syntax.statements import statement_at

_SIZED = re.compile(r"\barray\s*<.*,|\[\d+\]")
SERIALISER = "NLOHMANN_JSON_SERIALIZE_ENUM"


@dataclass(kw_only=True)
class TableListing(KeyedListing):
    container: str  # the declared type, as written
    container_alias: str  # an expression of that type, where its name says nothing
    depth: int  # how many tables it is nested in
    is_designated: bool
    is_serialiser: bool
    element_count: int
    bound: str  # between the brackets of its declarator
    is_parser: bool = False

    def expressions(self) -> list[str]:
        return [*super().expressions(), *filter(None, [self.container_alias, self.bound])]

    def may_be_reported(self) -> bool:
        has_repeats = not self.is_parser and len({row.word for row in self.rows}) < len(self.rows)
        is_special = self.is_designated or self.is_serialiser or has_repeats
        return is_special or super().may_be_reported()

    def may_be_about_an_enum(self, unknown: list[str], subject: Answer) -> bool:
        if self.echo() >= HINTING_ECHO:
            return super().may_be_about_an_enum(unknown, subject)
        is_lookup = (self.is_designated or _is_map(self.container, 0)) and not self.depth
        is_plain = not any(row.names for row in self.rows)
        are_constants = self.is_mostly(unknown) and all(map(looks_constant, unknown))
        return is_lookup and is_plain and are_constants

    def look_around(self, around: Surroundings) -> None:
        """Its function may add to it, or turn a member away before a look-up."""
        stream = around.stream
        around.note_unread(self.unread)
        around.note_named_rows(self.unread)
        if self.depth:
            return
        if not around.function:
            if unqualified(self.name).isidentifier() and not self.is_serialiser:
                around.note_additions(unqualified(self.name))
                around.note_lookups(unqualified(self.name))
            return
        if not self.is_parser:
            around.note_tests(around.outside([self.extent]), None)
        for at in stream.find(unqualified(self.name)):
            if at >= self.extent.stop and may_add(stream, at):
                around.note_unread([statement_at(stream, at)])

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Table:
        container = answered.get(self.container_alias, Answer()).type_name or self.container
        name, bound = unqualified(self.name), answered.get(self.bound, Answer())
        # Designators take their places, and an enum's count has room for every member.
        is_its_count = bound.made_from and bound.made_from[0] == site.enum
        is_counted = self.is_designated or (
            is_its_count and (bound.value or 0) > self.element_count
        )
        has_size = (
            self.bound
            or _SIZED.search(container)
            # One of several lists is not searched for, since a declaration may hold thousands.
            or (self.first == self.extent.start and not _is_map(container, self.depth))
            or has_size_elsewhere(candidate, name, self.element_count)
            or (not _is_map(container, 0) and is_a_sized_field(candidate))
        )
        return Table(
            **asdict(site),
            is_parser=self.is_parser,
            is_map=self.is_designated or _is_map(container, self.depth),
            is_designated=self.is_designated,
            is_serialiser=self.is_serialiser,
            is_nested=self.depth > 0,
            is_sized=bool(has_size) and not is_counted,
            is_called=self.is_designated and name.isidentifier() and _is_called(candidate, name),
        )


def _is_map(container: str, depth: int) -> bool:
    templates = re.findall(r"(\w+)\s*[<(]", container) or [container]
    containers = [name for name in templates if name not in ("pair", "array", "tuple")]
    own = containers[depth] if depth < len(containers) else ""
    is_map = vocabulary.head_noun(own) in vocabulary.MAPS and "multi" not in lower_words(own)
    return is_map and templates[0] == containers[0]


def _is_called(candidate: Candidate, name: str) -> bool:
    """Whether its entries are used as pointers, and nothing tests one first."""
    subscript = re.compile(rf"\b{name}\s*\[[^\]\n]*\]\s*(?:\.\w+\s*)?(->|\S)")
    head_start = candidate.stream.tokens[candidate.listing.first].start
    followers = {
        match[1]
        for match in subscript.finditer(candidate.unit.target.code)
        if not head_start <= match.start() < candidate.source_span[0]
    }
    return bool(followers) and followers <= {"(", "->"}

"""What sort of container a table is, whether its size is stated, and what else is done with it."""

import re

from msgspec.structs import asdict

from enumlint.model import vocabulary
from enumlint.model.groups import grouped
from enumlint.model.names import HINTING_ECHO, lower_words, unqualified
from enumlint.model.sites import Site, Table
from enumlint.reading.listing import Candidate
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.surroundings import Surroundings, may_add
from enumlint.semantics.probes import Answer
from enumlint.syntax.declarations import variable_of
from enumlint.syntax.expressions import looks_constant, statement_at
from enumlint.syntax.lexer import split_words
from enumlint.syntax.source import Source

_SIZED = re.compile(r"\barray\s*<.*,|\[\d+\]")
SERIALISER = "NLOHMANN_JSON_SERIALIZE_ENUM"
_STATIC_ASSERTION = re.compile(r"tatic_assert\s*\([^;]*")
_CONSTANT = re.compile(r"(?:define[ \t]+|const\w*\s[\w: ]*?)\b(\w+)\s*=?\s*\(?\b(\d+)\b")
_BOUND = re.compile(r"(?:<|!=|,|\+)\s*+(?:(\d+)[uUlL]*\b|(\w+))|=\s*+(\d+)\s*(?=[;,)])")
_SUBSCRIPT = re.compile(r"\b(\w++)\s*\[\s*([A-Za-z_]\w*)\s*\]")
_NEARBY = 2000  # characters
_SIZED_FIELD = re.compile(r"\[\s*[^\]\s]|\barray\s*<")


class TableListing(KeyedListing, kw_only=True):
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
        has_room = self.is_designated or (is_its_count and (bound.value or 0) > self.element_count)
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
            is_sized=bool(has_size) and not has_room,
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


def has_size_elsewhere(candidate: Candidate, name: str, count: int) -> bool:
    """In a declaration without the initialiser, a static assertion, or the code that reads it."""
    code, end = candidate.unit.target.code, candidate.source_span[1]
    if not name.isidentifier():
        return False
    if name in split_words(" ".join(_STATIC_ASSERTION.findall(code, end, end + _NEARBY))):
        return True
    if _is_counted_by_hand(candidate, name, count) or _has_a_parallel(candidate.unit.target, name):
        return True
    if candidate.stream.body_around(candidate.listing.first):
        return False
    declared = re.compile(rf"\b{name}\s*\[\s*[^\]\s]")
    return any(
        declared.search(source.outline.bare, each.start, each.end)
        for source in candidate.unit.sources
        for each in source.declarations_of(name)
        if not each.bodies
    )


def _is_counted_by_hand(candidate: Candidate, name: str, count: int) -> bool:
    """As in `i < 4`, `search(rows, 4)`, or either with a constant for the number."""
    source, (start, end) = candidate.unit.target, candidate.source_span
    spellings = {str(count), *source.derived(_constants).get(str(count), ())}
    is_local = candidate.stream.body_around(candidate.listing.first)
    return any(
        number in spellings or constant in spellings or last == str(count - 1)
        for each in ([candidate.declaration] if is_local else source.users_of(name))
        for span in ((each.start, min(each.end, start)), (max(each.start, end), each.end))
        for number, constant, last in _BOUND.findall(source.code, *span)
    )


def _has_a_parallel(source: Source, name: str) -> bool:
    """Another array of the file is read with the same index, and so has a slot for each row."""
    for user in source.users_of(name):
        subscripts = _SUBSCRIPT.findall(source.code, user.start, user.end)
        own = {index for array, index in subscripts if array == name}
        others = {array for array, index in subscripts if index in own} - {name}
        if any(map(source.declarations_of, others)):
            return True
    return False


def _constants(source: Source) -> dict[str, list[str]]:
    """Their names, by their number."""
    return grouped((number, name) for name, number in _CONSTANT.findall(source.code))


def is_a_sized_field(candidate: Candidate) -> bool:
    """Whether it initialises part of a struct that has an array among its fields."""
    stream, opener = candidate.stream, candidate.listing.extent.start
    if stream.is_outermost(opener):
        return False
    head = range(variable_of(stream, opener).first, opener)
    types = set(stream.texts(head))
    return any(
        _SIZED_FIELD.search(source.outline.bare, each.start, each.end)
        for source in candidate.unit.sources
        for each in source.outline.declarations
        if not each.bodies and each.owner and unqualified(each.owner) in types
    )

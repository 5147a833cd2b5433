"""Finds the enums whose text suggests a fault. Parsing every header's would double a run's time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import ClassVar

from msgspec.structs import replace

from enumlint.model.names import words
from enumlint.model.sites import EnumDefinition
from enumlint.model.vocabulary import lowered
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.rows import Row
from enumlint.semantics.unit import Unit
from enumlint.shapes.definition.markers import MARKING, is_bare_marker
from enumlint.shapes.definition.values import MOST_DUPLICATES
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.declarations import first_token
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import IDENTIFIER, comments
from enumlint.syntax.tokens import Stream

_SHIFT = re.compile(r"(?:(\w+)<<|BIT|Bit|bit)(\d\w*)")
_SAYS_ALIAS = re.compile(
    r"(?i)alias|deprecat|same|compat|legacy|synonym|old name|renamed|obsolete"
    r"|shar|overlap|reuse|also|equiv|identical"
)


def may_be_faulty(code: str) -> bool:
    return any(_is_suspect(each.members()) for each in enum_texts(code))


def _is_suspect(members: list[tuple[str, str]]) -> bool:
    numbers = [number for _, written in members if (number := _number(written)) is not None]
    if 2 * len(numbers) > len(members) and 0 < len(numbers) - len(set(numbers)) <= MOST_DUPLICATES:
        return True
    for at, (name, written) in enumerate(members):
        if at < 2 or MARKING.isdisjoint(lowered(words(name))):
            continue
        is_last = at == len(members) - 1
        names_its_neighbour = members[at - 1][0] in IDENTIFIER.findall(written)
        is_odd = (written and not names_its_neighbour) or (not is_last and not members[at + 1][1])
        if is_odd and is_bare_marker(name, [each for each, _ in members], None):
            return True
    return False


def _number(written: str) -> int | None:
    """Of a literal, or of a shift such as `1 << 3` or `BIT(3)`."""
    bare = re.sub(r"[\s()]", "", written)
    if shift := _SHIFT.fullmatch(bare):
        base, places = number_in(shift[1] or "1"), number_in(shift[2])
        return None if base is None or places is None else base << min(places, 64)
    return number_in(bare) if bare[:1].isdigit() else None


@dataclass(kw_only=True)
class _DefinitionListing(Listing):
    stands_apart: ClassVar[bool] = True

    def is_likely_a_site(self, unit: Unit) -> bool:
        return False

    def may_be_a_site(self, unit: Unit) -> bool:
        return True

    def may_be_reported(self) -> bool:
        return False

    def ask(self, candidate: Candidate) -> None:
        """The enum is found by its place."""

    def resolve(self, candidate: Candidate) -> EnumDefinition | None:
        source, placement = candidate.unit.target, candidate.placement()
        rows = {row.key: row for row in self.rows}
        first = source.locate(candidate.stream.tokens[self.rows[0].extent.start].at)
        enums = candidate.questions.enums_in([source.name])
        enum = next(
            (
                each
                for each in enums
                if each.enumerators[0].location.line == first.line
                and each.enumerators[0].name in rows
            ),
            None,
        )
        if enum is None or enum.is_truncated:
            return None
        placement["name"] = enum.name
        entries = [
            replace(candidate.entry(rows[each.name]), name=each.name)
            for each in enum.enumerators
            if each.name in rows
        ]
        lines, explained = candidate.unit.target_text.split("\n"), []
        for previous, each in pairwise(enum.enumerators):
            above = max(0, min(previous.location.line, each.location.line - 1))
            remarks = _comments(lines[above : each.location.line])
            if each.location.path == source.name and _SAYS_ALIAS.search(remarks):
                explained.append(each.name)
        return EnumDefinition(
            **placement, enum=enum, entries=tuple(entries), explained=tuple(explained)
        )


def _comments(lines: list[str]) -> str:
    text = "\n".join(lines)
    return " ".join(
        [
            *(match[0] for match in comments(text)),
            *re.findall(r"(?i)\w*deprecated\w*\s*[(\]=]", text),
        ]
    )


def find(stream: Stream) -> Iterator[Listing]:
    for keyword in stream.find("enum"):
        head = takewhile(
            lambda at: stream.text[at] not in "{;)=", stream.top_level(range(keyword, len(stream)))
        )
        opener = stream.after(max(head, default=keyword))
        if stream.text[opener] != "{" or stream.body_around(keyword):
            continue
        members = [
            (each, stream.spell(each).partition("=")[2])
            for each in stream.split(stream.inside(opener))
        ]
        if _is_suspect([(stream.text[each.start], written) for each, written in members]):
            rows = [
                Row(
                    each,
                    stream.text[each.start],
                    written.strip() if _number(written) is not None else None,
                )
                for each, written in members
            ]
            extent = range(opener, stream.after(opener))
            first = first_token(stream, keyword)
            yield _DefinitionListing(
                name="", first=first, head_last=opener, extent=extent, anchor=opener, rows=rows
            )

"""Finds the enums whose text suggests a fault. Parsing every header's would double a run's time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import ClassVar

from msgspec.structs import replace

from enumlint.model.names import words
from enumlint.model.vocabulary import lowered
from enumlint.reading.found import Found
from enumlint.reading.listing import Listing, Row
from enumlint.semantics.unit import Unit
from enumlint.shapes.definition.markers import MARKING, is_bare_marker
from enumlint.shapes.definition.site import EnumDefinition
from enumlint.shapes.definition.values import MOST_DUPLICATES
from enumlint.syntax.declarations import first_token
from enumlint.syntax.lexer import IDENTIFIER, comments
from enumlint.syntax.tokens import Stream

_BODY = re.compile(r"enum\b[^{};()]{0,300}\{([^{}]*+)")
_MEMBER = re.compile(r"(?:^|,)\s*+(\w++)\s*+(?:=([^,]*+))?")
_LITERAL = re.compile(
    r"\(*(0[xXbB][\da-fA-F]+|\d+)[uUlL]*\)*(?:<<(\d+)[uU]?)?\)*|(?:BIT|Bit|bit)\((\d+)\)"
)
_SAYS_ALIAS = re.compile(
    r"(?i)alias|deprecat|same|compat|legacy|synonym|old name|renamed|obsolete"
    r"|shar|overlap|reuse|also|equiv|identical"
)


def may_be_faulty(code: str) -> bool:
    return any(_is_suspect(_MEMBER.findall(body)) for body in _BODY.findall(code))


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
    match = _LITERAL.fullmatch("".join(written.split()))
    if not match or len(written) > 100:
        return None
    if match[3]:
        return 1 << min(int(match[3]), 64)
    return int(match[1], 0 if match[1][1:2].isalpha() else 10) << min(int(match[2] or 0), 64)


@dataclass(kw_only=True)
class _DefinitionListing(Listing):
    stands_apart: ClassVar[bool] = True

    def is_likely_a_site(self, unit: Unit) -> bool:
        return False

    def may_be_a_site(self, unit: Unit) -> bool:
        return True

    def may_be_reported(self) -> bool:
        return False

    def ask(self, found: Found) -> None:
        """The enum is found by its place."""

    def resolve(self, found: Found) -> EnumDefinition | None:
        source, placement = found.unit.target, found.placement()
        rows = {row.key: row for row in self.rows}
        first = source.locate(found.stream.tokens[self.rows[0].extent.start].at)
        enums = found.questions.enums_in([source.name])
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
            replace(found.entry(rows[each.name]), name=each.name)
            for each in enum.enumerators
            if each.name in rows
        ]
        lines = found.unit.target_text.split("\n")
        explained = (
            each.name
            for previous, each in pairwise(enum.enumerators)
            if each.location.path == source.name
            if _SAYS_ALIAS.search(
                _comments(
                    lines[
                        max(
                            0, min(previous.location.line, each.location.line - 1)
                        ) : each.location.line
                    ]
                )
            )
        )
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

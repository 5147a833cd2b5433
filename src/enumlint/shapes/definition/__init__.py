"""An enum's own definition. It is a site only where its text suggests a fault.

Parsing every header's enums would double a run's time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from msgspec.structs import asdict, replace

from enumlint.model.findings import Verdict
from enumlint.model.names import lower_words
from enumlint.model.sites import EnumDefinition
from enumlint.reading.feature import Shape, matching
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.rows import Row
from enumlint.rules.judge import Criteria
from enumlint.semantics.unit import Unit
from enumlint.shapes.definition.faults import (
    MARKING,
    MOST_DUPLICATES,
    duplicate_values,
    is_bare_marker,
    stale_markers,
)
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
        if at < 2 or MARKING.isdisjoint(lower_words(name)):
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
        source, rows = candidate.unit.target, {row.key: row for row in self.rows}
        first = source.locate(candidate.stream.tokens[self.rows[0].extent.start].at)
        heads = ((one, one.enumerators[0]) for one in candidate.questions.enums_in([source.name]))
        own = (one for one, head in heads if head.location.line == first.line and head.name in rows)
        enum = next(own, None)
        if enum is None or enum.is_truncated:
            return None
        names = filter(rows.__contains__, enum.members)
        entries = (replace(candidate.entry(rows[name]), name=name) for name in names)
        site = replace(candidate.placed(), name=enum.name, enum=enum, entries=tuple(entries))
        lines, explained = candidate.unit.project.text(source.name).written.split("\n"), []
        for previous, each in pairwise(enum.enumerators):
            above = max(0, min(previous.location.line, each.location.line - 1))
            remarks = _comments(lines[above : each.location.line])
            if each.location.path == source.name and _SAYS_ALIAS.search(remarks):
                explained.append(each.name)
        return EnumDefinition(**asdict(site), explained=tuple(explained))


def _comments(lines: list[str]) -> str:
    text = "\n".join(lines)
    attributes = re.findall(r"(?i)\w*deprecated\w*\s*[(\]=]", text)
    return " ".join([*(match[0] for match in comments(text)), *attributes])


def find(stream: Stream) -> Iterator[Listing]:
    for keyword in stream.find("enum"):
        opener = stream.until(range(keyword, len(stream)), ("{", ";", ")", "=")).stop
        if stream.text[opener] != "{" or stream.body_around(keyword):
            continue
        rows, members = [], []
        for each in stream.arguments(opener):
            name, written = stream.text[each.start], stream.spell(each).partition("=")[2]
            members.append((name, written))
            rows.append(Row(each, name, None if _number(written) is None else written.strip()))
        if _is_suspect(members):
            first = first_token(stream, keyword)
            yield _DefinitionListing(first=first, extent=stream.group(opener), rows=rows)


def _judge(site: EnumDefinition, criteria: Criteria) -> Verdict:
    is_own = site.enum and not criteria.context.is_foreign(site.enum)
    findings = (*stale_markers(site, criteria), *duplicate_values(site, criteria)) if is_own else ()
    findings = tuple(replace(each, needs_change=True) for each in findings)
    return Verdict(site, "complete", "it is an enum's definition", findings=findings)


SHAPE = Shape(
    site_types=(EnumDefinition,),
    trigger=may_be_faulty,
    macro_trigger=matching(),
    find=find,
    judge=_judge,
)

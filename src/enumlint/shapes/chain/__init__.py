"""Runs of tests that turn names into values or back, or dispatch on a value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from msgspec.structs import asdict

from enumlint.model.names import NAME_TABLE_ECHO, echo_share
from enumlint.model.sites import Chain, Site
from enumlint.reading.feature import Template
from enumlint.reading.listing import Candidate
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.rows import Row
from enumlint.reading.surroundings import Surroundings
from enumlint.syntax.expressions import (
    core,
    looks_constant,
    name_in,
    names_in,
    only_string,
    strings_in,
)
from enumlint.syntax.tokens import Stream

_FEWEST_NAMED, _FEWEST_DISPATCHED = 2, 3


class Subject(NamedTuple):
    """What the tests of one chain have in common."""

    spelling: str
    is_parser: bool = False


@dataclass(kw_only=True)
class ChainListing(KeyedListing):
    site_type: type[Chain] = Chain
    is_parser: bool
    is_dispatch: bool = False
    is_inline: bool = False
    tested: range = range(0)  # the subject, in the first test

    is_open_at_end: ClassVar[bool] = True

    def may_be_reported(self) -> bool:
        return not self.is_dispatch and super().may_be_reported()

    def look_around(self, around: Surroundings) -> None:
        stream, rows = around.stream, [row.extent for row in self.rows]
        if self.is_parser:
            # A parser may make a member anywhere. One that assigns is only a part of its function.
            block = next((at for at in stream.enclosing(self.first) if at in stream.blocks), -1)
            whole = stream.inside(block) if self.is_inline and block >= 0 else around.function
            around.note_mentions(around.outside(rows, whole), "value")
            around.note_unread(around.outside(rows, self.extent))
        elif not self.is_dispatch:
            around.note_tests(around.outside(rows), self.tested)
            around.note_mentions(around.outside(rows), "label")

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Chain:
        return self.site_type(
            **asdict(site),
            fallback=self.resolved_fallback(candidate, site, answered),
            share_of_function=candidate.share_of_function(),
            is_parser=self.is_parser,
            is_dispatch=self.is_dispatch,
            is_inline=self.is_inline,
        )


class Link(NamedTuple):
    subject: Subject
    tested: range
    row: Row


def links_in(stream: Stream, condition: range, read_arm: Callable[[], Row]) -> Iterator[Link]:
    """One for each alternative that compares something with a string or a name."""
    condition = core(stream, condition)
    tokens = stream.texts(condition)
    if '"' not in "".join(tokens) and ("&&" in tokens or "and" in tokens or "==" not in tokens):
        return
    for alternative in stream.split(condition, "||"):
        test = core(stream, alternative)
        if (text := only_string(stream, test)) is not None:
            if (arm := read_arm()).key:
                test = next(part for part in stream.split(test, "&&") if strings_in(stream, part))
                variable = next(iter(names_in(stream, test)), "")
                yield Link(Subject(variable, True), test, parser_row(arm, arm.key, text))
        elif len(sides := stream.split(test, "==")) == 2:
            subject, member = sides[::-1] if _is_reversed(stream, *sides) else sides
            if key := name_in(stream, member):
                yield Link(Subject(stream.spell(subject)), subject, read_arm()._replace(key=key))


def parser_row(arm: Row, key: str, text: str) -> Row:
    return Row(arm.extent, key, text, f'"{text}"', jump=arm.jump)


def _is_reversed(stream: Stream, left_side: range, right_side: range) -> bool:
    left, right = name_in(stream, left_side), name_in(stream, right_side)
    if not right or ("::" in left and "::" not in right):
        return True
    return looks_constant(left) and not looks_constant(right)


def is_named(subject: Subject, rows: list[Row]) -> bool:
    return (
        subject.is_parser
        or sum(bool(row.text and row.result) for row in rows) * 2 > len(rows)
        or (echo_share([(row.word, row.text) for row in rows]) >= NAME_TABLE_ECHO)
    )


def is_long_enough(subject: Subject, rows: list[Row]) -> bool:
    length = min(len({row.key for row in rows}), len({row.extent for row in rows}))
    if is_named(subject, rows):
        return length >= _FEWEST_NAMED
    return length >= _FEWEST_DISPATCHED and all(looks_constant(row.key) for row in rows)


def objection_to_odd_tests(site: Chain, template: Template) -> str:
    """Tests are tried in order, so a new one could take what an odd one now gets."""
    return "some of its tests are unlike the others" if template.odd_count else ""

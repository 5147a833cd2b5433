"""`c == A ? "A" : c == B ? "B" : "?"`, and the same from strings to members."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from enumlint.model.sites import Chain
from enumlint.reading.arms import value_row
from enumlint.reading.feature import Shape, matching
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row, with_names_chosen
from enumlint.shapes.chain.links import ChainListing, Link, is_long_enough, is_named, links_in
from enumlint.syntax.declarations import function_name
from enumlint.syntax.expressions import core
from enumlint.syntax.tokens import Stream

_BEFORE_AN_OPERAND = frozenset({"return", "=", ",", ";", ":", "?", "<<", "{", "}", "co_return", ""})


class TernaryChain(Chain, frozen=True, kw_only=True):
    first_baseline_format: ClassVar[int] = 2
    noun: ClassVar[str] = "chain of ?:"


def _find(stream: Stream) -> Iterator[Listing]:
    end = 0
    for question in stream.find("?") if len(stream.find("?")) > 1 else ():
        if question < end:
            continue
        first = stream.back_to(question, _BEFORE_AN_OPERAND).start
        links, fallback = _read(stream, first)
        votes = Counter(link.subject for link in links)
        subject = max(votes, key=votes.__getitem__, default=None)
        links = [link for link in links if link.subject == subject]
        rows = with_names_chosen([link.row for link in links])
        if subject and is_named(subject, rows) and is_long_enough(subject, rows):
            end = fallback.extent.stop
            yield ChainListing(
                site_type=TernaryChain,
                name=function_name(stream, first),
                head_last=question,
                extent=range(first, end),
                rows=rows,
                fallback=fallback if subject.is_parser else fallback._replace(key=""),
                tested=links[0].tested,
                is_parser=subject.is_parser,
            )


def _read(stream: Stream, start: int) -> tuple[list[Link], Row]:
    """The links from `start` on, and what is left when no test holds."""
    rest, links = stream.until(stream.rest(start), (";", ",")), list[Link]()
    while marks := _marks(stream, rest):
        question, colon = marks
        arm = Row(range(rest.start, colon), jump="return")
        arm = value_row(stream, range(question + 1, colon), arm)
        links += links_in(stream, range(rest.start, question), partial(Row, *arm))
        rest = core(stream, range(colon + 1, rest.stop))
    return links, value_row(stream, rest, Row(rest))


def _marks(stream: Stream, span: range) -> tuple[int, int] | None:
    """Its first `?`, and the `:` that belongs to that."""
    questions: list[int] = []
    for at in stream.top_level(span):
        if stream.text[at] == "?":
            questions.append(at)
        elif stream.text[at] == ":" and questions:
            question = questions.pop()
            if not questions:
                return question, at
    return None


SHAPE = Shape(site_types=(TernaryChain,), trigger=matching(r'\?[^;?{}"]*+"[^;{}]*?\?'), find=_find)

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
from enumlint.syntax import expressions
from enumlint.syntax.declarations import function_name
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
        first = _operand_start(stream, question)
        links, fallback = _read(stream, first)
        subject, _ = (
            Counter(link.subject for link in links).most_common(1)[0] if links else (None, 0)
        )
        links = [link for link in links if link.subject == subject]
        rows = with_names_chosen([link.row for link in links])
        if subject and is_named(subject, rows) and is_long_enough(subject, rows):
            end = fallback.extent.stop
            yield ChainListing(
                site_type=TernaryChain,
                name=function_name(stream, first),
                first=first,
                head_last=question,
                extent=range(first, end),
                anchor=first,
                rows=rows,
                fallback=fallback if subject.is_parser else fallback._replace(key=""),
                tested=links[0].tested,
                is_parser=subject.is_parser,
            )


def _operand_start(stream: Stream, index: int) -> int:
    floor = stream.parent[index] + 1
    while index > floor and stream.text[index - 1] not in _BEFORE_AN_OPERAND:
        index = stream.before(index)
    return index


def _read(stream: Stream, start: int) -> tuple[list[Link], Row]:
    """The links from `start` on, and what is left when no test holds."""
    limit = stream.partner.get(stream.parent[start], len(stream))
    ends = (at for at in stream.top_level(range(start, limit)) if stream.text[at] in (";", ","))
    rest, links = range(start, next(ends, limit)), list[Link]()
    while marks := _marks(stream, rest):
        question, colon = marks
        arm = value_row(
            stream, range(question + 1, colon), Row(range(rest.start, colon), jump="return")
        )
        links += links_in(stream, range(rest.start, question), partial(Row, *arm))
        rest = expressions.core(stream, range(colon + 1, rest.stop))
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


_has_chain = matching(r'\?[^;?{}"]*+"[^;{}]*?\?')

SHAPE = Shape(site_types=(TernaryChain,), trigger=_has_chain, macro_trigger=_has_chain, find=_find)

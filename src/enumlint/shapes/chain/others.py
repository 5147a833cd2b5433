"""Chains that are written without `if`."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from enumlint.model.sites import Chain
from enumlint.reading.feature import Inserter, Shape, matching
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row, value_row, with_names_chosen
from enumlint.shapes.chain import ifs
from enumlint.shapes.switch import find_switches
from enumlint.syntax.declarations import function_name
from enumlint.syntax.expressions import core, name_in, only_string, strings_in
from enumlint.syntax.tokens import Stream

_BEFORE_AN_OPERAND = frozenset({"return", "=", ",", ";", ":", "?", "<<", "{", "}", "co_return", ""})


class TernaryChain(Chain, frozen=True, kw_only=True):
    """`c == A ? "A" : c == B ? "B" : "?"`, and the same from strings to members."""

    noun: ClassVar[str] = "chain of ?:"


def _find_ternary(stream: Stream) -> Iterator[Listing]:
    end = 0
    for question in stream.find("?") if len(stream.find("?")) > 1 else ():
        if question < end:
            continue
        first = stream.back_to(question, _BEFORE_AN_OPERAND).start
        links, fallback = _read_ternary(stream, first)
        votes = Counter(link.subject for link in links)
        subject = max(votes, key=votes.__getitem__, default=None)
        links = [link for link in links if link.subject == subject]
        rows = with_names_chosen([link.row for link in links])
        if subject and ifs.is_named(subject, rows) and ifs.is_long_enough(subject, rows):
            end = fallback.extent.stop
            yield ifs.ChainListing(
                site_type=TernaryChain,
                name=function_name(stream, first),
                head_last=question,
                extent=range(first, end),
                rows=rows,
                fallback=fallback if subject.is_parser else replace(fallback, key=""),
                tested=links[0].tested,
                is_parser=subject.is_parser,
            )


def _read_ternary(stream: Stream, start: int) -> tuple[list[ifs.Link], Row]:
    """The links from `start` on, and what is left when no test holds."""
    rest, links = stream.until(stream.rest(start), (";", ",")), list[ifs.Link]()
    while marks := _marks(stream, rest):
        question, colon = marks
        arm = Row(range(rest.start, colon), jump="return")
        arm = value_row(stream, range(question + 1, colon), arm)
        links += ifs.links_in(stream, range(rest.start, question), partial(replace, arm))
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


TERNARY = Shape(
    site_types=(TernaryChain,), trigger=matching(r'\?[^;?{}"]*+"[^;{}]*?\?'), find=_find_ternary
)


class StringSwitch(Chain, frozen=True, kw_only=True):
    """`StringSwitch<T>(s).Case("a", A).Cases("b", "c", B).Default(X)`, as in LLVM."""

    noun: ClassVar[str] = "string switch"


def _find_string_switch(stream: Stream) -> Iterator[Listing]:
    for name in [word for word in stream.places if word.endswith("Switch")]:
        for at in stream.find(name):
            if stream.text[subject := stream.after_name(at)] in ("(", "{"):
                yield from _read_string_switch(stream, stream.name_start(at), subject)


def _read_string_switch(stream: Stream, first: int, subject: int) -> Iterator[Listing]:
    rows, fallback, end = [], Row(range(0)), stream.after(subject)
    while stream.text[end] == "." and stream.text[end + 2] == "(":
        call, arguments = range(end, stream.after(end + 2)), stream.arguments(end + 2)
        end, key = call.stop, name_in(stream, arguments[-1]) if arguments else ""
        if len(arguments) == 1:
            fallback = value_row(stream, arguments[0], Row(call))
        elif key and (texts := strings_in(stream, call)):
            row = ifs.parser_row(Row(call, jump="return"), key, texts[0])
            rows.append(replace(row, texts=tuple(texts)))
    if len(rows) < 2:
        return
    yield ifs.ChainListing(
        site_type=StringSwitch,
        name=function_name(stream, first),
        head_last=stream.after(subject) - 1,
        extent=range(first, end),
        rows=with_names_chosen(rows),
        fallback=fallback,
        is_parser=True,
    )


STRING_SWITCH = Shape(
    site_types=(StringSwitch,),
    trigger=matching(r"Switch\s*[<({]"),
    find=_find_string_switch,
    inserter=Inserter(separator=r"\s*", space="", objection=ifs.objection_to_odd_tests),
)


class HashedSwitch(Chain, frozen=True, kw_only=True):
    """`switch (hash(s)) { case hash("a"): return A; }`, a parser that is written as a switch."""

    noun: ClassVar[str] = "switch"


def _find_hashed(stream: Stream) -> Iterator[Listing]:
    labels = ("".join(stream.text[at + 1 : at + 6]).partition(":")[0] for at in stream.find("case"))
    for switch in find_switches(stream) if any('"' in each for each in labels) else ():
        rows = [
            ifs.parser_row(row, row.result, text)
            for row in switch.rows
            if row.result and '"' not in row.result
            if (text := only_string(stream, stream.until(row.extent, {":"})))
        ]
        if len(rows) > 1 and 2 * len(rows) > len(switch.rows):
            fallback = switch.fallback or Row(range(0))
            yield ifs.ChainListing(
                site_type=HashedSwitch,
                name=switch.name,
                head_last=switch.head_last,
                extent=switch.extent,
                anchor=switch.anchor,
                rows=rows,
                fallback=replace(fallback, key=fallback.result or ""),
                is_parser=True,
            )


HASHED = Shape(
    site_types=(HashedSwitch,),
    trigger=matching(r'case\s[^;:"]*"'),
    find=_find_hashed,
)

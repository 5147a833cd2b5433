"""`StringSwitch<T>(s).Case("a", A).Cases("b", "c", B).Default(X)`, in LLVM and its imitators."""

from collections.abc import Iterator
from typing import ClassVar

from enumlint.model.sites import Chain
from enumlint.reading.arms import value_row
from enumlint.reading.feature import Inserter, Shape, matching
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row, with_names_chosen
from enumlint.shapes.chain.links import ChainListing, objection_to_odd_tests, parser_row
from enumlint.syntax.declarations import function_name
from enumlint.syntax.expressions import name_in, strings_in
from enumlint.syntax.tokens import Stream


class StringSwitch(Chain, frozen=True, kw_only=True):
    first_baseline_format: ClassVar[int] = 2
    noun: ClassVar[str] = "string switch"


def _find(stream: Stream) -> Iterator[Listing]:
    for name in [word for word in stream.places if word.endswith("Switch")]:
        for at in stream.find(name):
            if stream.text[subject := stream.after_name(at)] in ("(", "{"):
                yield from _read(stream, stream.name_start(at), subject)


def _read(stream: Stream, first: int, subject: int) -> Iterator[Listing]:
    rows, fallback, end = [], Row(range(0)), stream.after(subject)
    while stream.text[end] == "." and stream.text[end + 2] == "(":
        call, arguments = range(end, stream.after(end + 2)), stream.arguments(end + 2)
        end, key = call.stop, name_in(stream, arguments[-1]) if arguments else ""
        if len(arguments) == 1:
            fallback = value_row(stream, arguments[0], Row(call))
        elif key and (texts := strings_in(stream, call)):
            row = parser_row(Row(call, jump="return"), key, texts[0])
            rows.append(row._replace(texts=tuple(texts)))
    if len(rows) < 2:
        return
    yield ChainListing(
        site_type=StringSwitch,
        name=function_name(stream, first),
        head_last=stream.after(subject) - 1,
        extent=range(first, end),
        rows=with_names_chosen(rows),
        fallback=fallback,
        is_parser=True,
    )


SHAPE = Shape(
    site_types=(StringSwitch,),
    trigger=matching(r"Switch\s*[<({]"),
    find=_find,
    inserter=Inserter(separator=r"\s*", space="", objection=objection_to_odd_tests),
)

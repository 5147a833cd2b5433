"""A binding that takes all its members in one call, as sol2's `new_enum` does."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from enumlint.model.sites import Binding
from enumlint.reading.feature import Inserter, Shape, matching
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.resolution import Answered, KeyedListing, Resolved
from enumlint.reading.rows import Row
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.shapes.binding import libraries
from enumlint.syntax import expressions
from enumlint.syntax.declarations import first_token
from enumlint.syntax.tokens import Stream


class PairedBinding(Binding, frozen=True, kw_only=True):
    first_baseline_format: ClassVar[int] = 2


@dataclass(kw_only=True)
class _PairListing(KeyedListing):
    function: str

    def may_be_about_an_enum(self, unknown: list[str], subject: Answer) -> bool:
        return self.is_mostly(unknown)

    def is_likely_a_site(self, unit: Unit) -> bool:
        return True

    def may_be_reported(self) -> bool:
        return True

    def site(self, candidate: Candidate, fields: Resolved, answered: Answered) -> Binding:
        return PairedBinding(**fields, unbound_value=libraries.PAIR_FUNCTIONS[self.function])


def _find(stream: Stream) -> Iterator[Listing]:
    for function in libraries.PAIR_FUNCTIONS:
        for at in stream.find(function):
            opener = stream.after_name(at)
            arguments = stream.split(stream.inside(opener)) if stream.text[opener] == "(" else []
            if len(arguments) > 1 and (rows := list(_rows(stream, arguments[1:]))):
                name = expressions.only_string(stream, arguments[0]) or ""
                is_braced = stream.text[arguments[1].start] == "{"
                yield _PairListing(
                    name=f'{function}("{name}")',
                    first=first_token(stream, at),
                    head_last=arguments[0].stop - 1,
                    extent=range(opener, stream.after(opener)),
                    anchor=arguments[1].start if is_braced else opener,  # as a table would have it
                    rows=rows,
                    function=function,
                )


def _rows(stream: Stream, arguments: list[range]) -> Iterator[Row]:
    if stream.text[arguments[0].start] == "{":
        extents = stream.split(stream.inside(arguments[0].start))
        pairs = [stream.split(each[1:-1]) for each in extents]
    else:
        pairs = [list(pair) for pair in zip(arguments[::2], arguments[1::2], strict=False)]
        extents = [range(name.start, value.stop) for name, value in pairs]
    for extent, pair in zip(extents, pairs, strict=True):
        if len(pair) == 2:
            yield Row(extent, text=expressions.only_string(stream, pair[0])).keyed(stream, pair[1])


_may_bind = matching(*libraries.PAIR_FUNCTIONS)

SHAPE = Shape(
    site_types=(PairedBinding,),
    trigger=_may_bind,
    macro_trigger=_may_bind,
    find=_find,
    inserter=Inserter(separator=r"\s*,?\s*", punctuation=",", yields_constants=False),
)

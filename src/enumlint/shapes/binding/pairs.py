"""A binding that takes all its members in one call, as sol2's `new_enum` does."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from msgspec.structs import asdict

from enumlint.model.sites import Binding, Site
from enumlint.reading.feature import Inserter, Shape, matching
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.resolution import Answered
from enumlint.reading.rows import Row
from enumlint.shapes.binding import libraries
from enumlint.shapes.binding.reader import AnyBinding
from enumlint.syntax.declarations import first_token
from enumlint.syntax.expressions import only_string
from enumlint.syntax.tokens import Stream


class PairedBinding(Binding, frozen=True, kw_only=True):
    first_baseline_format: ClassVar[int] = 2


@dataclass(kw_only=True)
class _PairListing(AnyBinding):
    function: str

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Binding:
        return PairedBinding(**asdict(site), unbound_value=libraries.PAIR_FUNCTIONS[self.function])


def _find(stream: Stream) -> Iterator[Listing]:
    for function in libraries.PAIR_FUNCTIONS:
        for at in stream.find(function):
            opener = stream.after_name(at)
            arguments = stream.arguments(opener) if stream.text[opener] == "(" else []
            if len(arguments) > 1 and (rows := list(_rows(stream, arguments[1:]))):
                name = only_string(stream, arguments[0]) or ""
                is_braced = stream.text[arguments[1].start] == "{"
                yield _PairListing(
                    name=f'{function}("{name}")',
                    first=first_token(stream, at),
                    head_last=arguments[0].stop - 1,
                    extent=stream.group(opener),
                    anchor=arguments[1].start if is_braced else opener,  # as a table would have it
                    rows=rows,
                    function=function,
                )


def _rows(stream: Stream, arguments: list[range]) -> Iterator[Row]:
    if stream.text[arguments[0].start] == "{":
        extents = stream.arguments(arguments[0].start)
        pairs = [stream.split(each[1:-1]) for each in extents]
    else:
        pairs = [list(pair) for pair in zip(arguments[::2], arguments[1::2], strict=False)]
        extents = [range(name.start, value.stop) for name, value in pairs]
    for extent, pair in zip(extents, pairs, strict=True):
        if len(pair) == 2:
            yield Row(extent, text=only_string(stream, pair[0])).keyed(stream, pair[1])


SHAPE = Shape(
    site_types=(PairedBinding,),
    trigger=matching(*libraries.PAIR_FUNCTIONS),
    find=_find,
    inserter=Inserter(separator=r"\s*,?\s*", punctuation=",", yields_constants=False),
)

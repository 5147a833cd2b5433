"""`switch (hash(s)) { case hash("a"): return A; }`, a parser that is written as a switch."""

from collections.abc import Iterator
from typing import ClassVar

from enumlint.model.sites import Chain
from enumlint.reading.feature import Shape, matching
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row
from enumlint.shapes.chain.links import ChainListing, parser_row
from enumlint.shapes.switch.reader import find_switches
from enumlint.syntax.expressions import only_string
from enumlint.syntax.tokens import Stream


class HashedSwitch(Chain, frozen=True, kw_only=True):
    first_baseline_format: ClassVar[int] = 2
    noun: ClassVar[str] = "switch"


def _find(stream: Stream) -> Iterator[Listing]:
    labels = ("".join(stream.text[at + 1 : at + 6]).partition(":")[0] for at in stream.find("case"))
    for switch in find_switches(stream) if any('"' in each for each in labels) else ():
        rows = [
            parser_row(row, row.result, text)
            for row in switch.rows
            if row.result and '"' not in row.result
            if (text := only_string(stream, stream.until(row.extent, {":"})))
        ]
        if len(rows) > 1 and 2 * len(rows) > len(switch.rows):
            fallback = switch.fallback or Row(range(0))
            yield ChainListing(
                site_type=HashedSwitch,
                name=switch.name,
                head_last=switch.head_last,
                extent=switch.extent,
                anchor=switch.anchor,
                rows=rows,
                fallback=fallback._replace(key=fallback.result or ""),
                is_parser=True,
            )


SHAPE = Shape(
    site_types=(HashedSwitch,),
    trigger=matching(r'case\s[^;:"]*"'),
    find=_find,
)

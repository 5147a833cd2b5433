"""`switch (hash(s)) { case hash("a"): return A; }`, a parser that is written as a switch."""

from collections.abc import Iterator
from typing import ClassVar

from enumlint.model.sites import Chain
from enumlint.reading.feature import Shape, matching
from enumlint.reading.listing import Listing
from enumlint.reading.rows import Row
from enumlint.shapes.chain.links import ChainListing
from enumlint.shapes.switch import reader
from enumlint.syntax.expressions import only_string
from enumlint.syntax.tokens import Stream


class HashedSwitch(Chain, frozen=True, kw_only=True):
    first_baseline_format: ClassVar[int] = 2
    noun: ClassVar[str] = "switch"


def _find(stream: Stream) -> Iterator[Listing]:
    if not any(
        '"' in "".join(stream.text[at + 1 : at + 6]).partition(":")[0] for at in stream.find("case")
    ):
        return
    for switch in reader.find(stream):
        rows = [
            Row(row.extent, row.result, text, f'"{text}"', jump=row.jump)
            for row in switch.rows
            if row.result and '"' not in row.result and (text := _label_text(stream, row))
        ]
        if len(rows) > 1 and 2 * len(rows) > len(switch.rows):
            fallback = switch.fallback
            yield ChainListing(
                site_type=HashedSwitch,
                name=switch.name,
                first=switch.first,
                head_last=switch.head_last,
                extent=switch.extent,
                anchor=switch.anchor,
                rows=rows,
                fallback=fallback._replace(key=fallback.result or "")
                if fallback
                else Row(range(0)),
                is_parser=True,
            )


def _label_text(stream: Stream, row: Row) -> str | None:
    return only_string(stream, stream.split(row.extent, ":")[0])


_has_hashed_label = matching(r'case\s[^;:"]*"')

SHAPE = Shape(
    site_types=(HashedSwitch,),
    trigger=_has_hashed_label,
    macro_trigger=_has_hashed_label,
    find=_find,
)

"""What a shape makes of a construct before any name in it is resolved."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from enumlint.model import thresholds
from enumlint.model.names import Affixes, common_start, echo_share, echoes, unqualified
from enumlint.model.sites import Site
from enumlint.semantics.unit import Unit
from enumlint.syntax import expressions
from enumlint.syntax.tokens import Stream

if TYPE_CHECKING:
    from enumlint.reading.found import Found

_FEWEST_FRAMED = 3


class Row(NamedTuple):
    """An entry, as tokens."""

    extent: range
    key: str = ""  # the expression that may name an enumerator
    text: str | None = None
    result: str | None = None
    last_key: str = ""
    names: tuple[str, ...] = ()  # those within a key that is more than a name
    texts: tuple[str, ...] = ()  # every string that may be its name
    jump: str = ""  # the keyword that an arm leaves by
    is_joined: bool = False
    joins_default: bool = False
    shares_arm: bool = False
    does_more: bool = False
    is_bare_label: bool = False  # its arm is that of the next label

    @property
    def word(self) -> str:
        """The enumerator that it seems to be about."""
        return unqualified(self.names[0] if self.names else self.key)

    def keyed(self, stream: Stream, key: range) -> "Row":
        if name := expressions.name_in(stream, key):
            return self._replace(key=name)
        return self._replace(key=stream.spell(key), names=tuple(expressions.names_in(stream, key)))


def with_names_chosen(rows: list[Row]) -> list[Row]:
    """Where most rows have a string that echoes their key, that string is their text."""
    if all(row.texts in ((), (row.text,)) for row in rows):
        return _without_frame(rows)
    affixes = Affixes.shared_by(row.word for row in rows)
    places = [
        next((at for at, text in enumerate(row.texts) if echoes(text, row.word, affixes)), None)
        for row in rows
    ]
    votes = Counter(
        (at, len(row.texts)) for row, at in zip(rows, places, strict=True) if at is not None
    )
    if votes.total() * 2 <= len(rows):
        return rows
    usual_place, usual_count = votes.most_common(1)[0][0]
    chosen = []
    for row, at in zip(rows, places, strict=True):
        place = usual_place if at is None and len(row.texts) == usual_count else at
        chosen.append(row if place is None else row._replace(text=row.texts[place]))
    return chosen


def _without_frame(rows: list[Row]) -> list[Row]:
    """In "colour: red" and "colour: blue", the words that all strings share are not the name."""
    split = [row.text.split() for row in rows if row.text]
    if len(split) < _FEWEST_FRAMED or min(map(len, split)) < 2:
        return rows
    before = len(common_start([parts[:-1] for parts in split]))
    after = len(common_start([parts[:before:-1] for parts in split]))
    bare = [
        row._replace(text=" ".join(row.text.split()[before : -after or None])) if row.text else row
        for row in rows
    ]
    pairs = [(row.word, row.text) for row in bare if row.text]
    is_better = echo_share(pairs) > max(
        thresholds.NAME_TABLE_ECHO, echo_share([(row.word, row.text) for row in rows if row.text])
    )
    return bare if is_better else rows


def without_shared_names(rows: list[Row]) -> list[Row]:
    """In `[RED - FIRST]` and `case BASE + RED:`, the name that every key has is not the member."""
    compound = [row.names for row in rows if row.names]
    shared = set.intersection(*map(set, compound)) if len(compound) > 1 else set()
    if not shared:
        return rows
    return [
        row._replace(names=tuple(name for name in row.names if name not in shared) or row.names[:1])
        for row in rows
    ]


@dataclass(kw_only=True)
class Listing(ABC):
    name: str
    first: int  # the token that findings sit on
    head_last: int  # the last token before its entries
    extent: range
    anchor: int  # where its names are looked up; alternative readings share it
    rows: list[Row]
    unknown_macro: str = ""  # it stands where entries stand

    is_open_at_end: ClassVar[bool] = False  # no bracket ends it, so entries may follow under #if
    is_positional: ClassVar[bool] = False  # an entry too few shifts the others
    stands_apart: ClassVar[bool] = False  # it is no rival to other readings of its tokens

    @abstractmethod
    def ask(self, found: "Found") -> None:
        """Puts its questions for clang."""

    @abstractmethod
    def resolve(self, found: "Found") -> Site | None:
        """The site, given the answers; None if it is not about an enum."""

    def resolve_all(self, found: "Found") -> list[Site]:
        """For one that stands apart, which may be about several enums."""
        return list(filter(None, [self.resolve(found)]))

    def resolve_beside(self, found: "Found", site: Site) -> Site | None:
        """What it may still be, once another reading of its tokens has made `site`."""
        return None

    def is_likely_a_site(self, unit: Unit) -> bool:
        """Judged by its tokens alone, for code that is not compiled."""
        members = sum(row.word in unit.member_words for row in self.rows)
        return 2 * members > len(self.rows) or self.echo() >= thresholds.HINTING_ECHO

    def may_be_a_site(self, unit: Unit) -> bool:
        """Whether that is likely enough to parse its file in another configuration."""
        return self.is_likely_a_site(unit)

    def may_be_reported(self) -> bool:
        """Without a change or a demand. Its tokens mostly show that it is in no such class."""
        return True

    def leads(self, unit: Unit) -> set[str]:
        """The names that may lead to its enum."""
        return {row.word for row in self.rows}

    def echo(self) -> float:
        return echo_share([(row.word, row.text) for row in self.rows if row.key])

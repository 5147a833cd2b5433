"""The entries of a construct as tokens, and which of their strings are names."""

from collections import Counter
from typing import NamedTuple

from enumlint.model.names import (
    NAME_TABLE_ECHO,
    Affixes,
    common_start,
    echo_share,
    echoes,
    unqualified,
)
from enumlint.syntax.expressions import name_in, names_in
from enumlint.syntax.tokens import Stream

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
        if name := name_in(stream, key):
            return self._replace(key=name)
        return self._replace(key=stream.spell(key), names=tuple(names_in(stream, key)))


def with_names_chosen(rows: list[Row]) -> list[Row]:
    """Where most rows have a string that echoes their key, that string is their text."""
    if all(row.texts in ((), (row.text,)) for row in rows):
        return _without_frame(rows)
    affixes = Affixes.shared_by(row.word for row in rows)
    places = [
        next((at for at, text in enumerate(row.texts) if echoes(text, row.word, affixes)), None)
        for row in rows
    ]
    placed = list(zip(rows, places, strict=True))
    votes = Counter((at, len(row.texts)) for row, at in placed if at is not None)
    if votes.total() * 2 <= len(rows):
        return rows
    usual_place, usual_count = votes.most_common(1)[0][0]
    chosen = []
    for row, at in placed:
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
    new, old = (
        echo_share([(row.word, row.text) for row in each if row.text]) for each in (bare, rows)
    )
    return bare if new > max(NAME_TABLE_ECHO, old) else rows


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

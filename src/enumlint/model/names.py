"""How a string relates to the enumerator that it names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+|[^\W\da-zA-Z_]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@lru_cache(maxsize=2**16)
def words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name))


@lru_cache(maxsize=2**16)
def lowered(parts: tuple[str, ...]) -> tuple[str, ...]:
    """Without the `k` that marks a constant."""
    return tuple(part.lower() for part in (parts[1:] if parts[:1] == ("k",) else parts))


@lru_cache(maxsize=2**16)
def lower_words(name: str) -> tuple[str, ...]:
    return lowered(words(name))


def unqualified(name: str) -> str:
    """A qualified name without its scopes."""
    return name.rpartition("::")[2].strip()


def names_of_callee(callee: str) -> tuple[str, str]:
    """`table.add` is also known as `add`."""
    return callee, re.split(r"::|\.|->", callee.removesuffix("[]"))[-1]


def is_called_as(callee: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs for name in names_of_callee(callee))


@lru_cache(maxsize=2**16)
def squash(text: str) -> str:
    """`text` without case, accents or punctuation, so that `LoopEnd` meets `LOOP_END`."""
    plain = text if text.isascii() else unicodedata.normalize("NFKD", text)
    return _NOT_ALPHANUMERIC.sub("", plain).lower()


def cut(text: str, width: int) -> str:
    """With no width, all of it stays."""
    return text if not width or len(text) <= width else text[: max(1, width - 3)] + "..."


class Affixes(NamedTuple):
    """The words that a family of names all begin and end with."""

    prefix: tuple[str, ...] = ()
    suffix: tuple[str, ...] = ()

    @classmethod
    def shared_by(cls, names: Iterable[str]) -> "Affixes":
        return _affixes_of(frozenset(names))

    def stem(self, name: str) -> tuple[str, ...]:
        """The words of `name` that tell it from its family."""
        parts = words(name)
        if parts[: len(self.prefix)] == self.prefix:
            parts = parts[len(self.prefix) :] or parts
        if self.suffix and parts[-len(self.suffix) :] == self.suffix:
            parts = parts[: -len(self.suffix)] or parts
        return parts

    def bare(self, name: str) -> str:
        """Its stem as one word, in lower case."""
        return "".join(self.stem(name)).lower()


@lru_cache(maxsize=512)
def _affixes_of(names: frozenset[str]) -> Affixes:
    split = list(map(words, names))
    if len(split) < 2:
        return Affixes()
    prefix = common_start([parts[:-1] for parts in split])
    suffix = common_start([parts[len(prefix) + 1 :][::-1] for parts in split])
    return Affixes(prefix, suffix[::-1])


def common_start(sequences: Sequence[Sequence[str]]) -> tuple[str, ...]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return tuple(column[0] for column in columns)


@lru_cache(maxsize=2**16)
def spellings(name: str, affixes: Affixes) -> tuple[str, ...]:
    """The squashed forms of `name` with leading words or its suffix dropped, longest first."""
    forms = (words(name), affixes.stem(name))
    return tuple("".join(parts[start:]).lower() for parts in forms for start in range(len(parts)))


@lru_cache(maxsize=2**16)
def echoes(text: str, name: str, affixes: Affixes) -> bool:
    """Whether `text` is `name` under some naming convention."""
    squashed = squash(text)
    if not affixes.suffix and squashed[-1:] != squash(name)[-1:]:
        return False  # as for nearly every pair, and without spelling either out
    if squashed in spellings(name, affixes):
        return True
    # A prefix of the string's own, as in "TileType::Left"; with spaces it would be prose.
    stem = affixes.bare(name)
    return " " not in text.strip() and stem in spellings(text, Affixes())


def echo_share(pairs: Sequence[tuple[str, str | None]]) -> float:
    """The share of (name, string) pairs' names that some string of theirs echoes."""
    names = {name for name, _ in pairs}
    affixes = Affixes.shared_by(names)
    echoed = {name for name, text in pairs if text and echoes(text, name, affixes)}
    return len(echoed) / len(names) if names else 0


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names for a message; long lists are cut, since the JSON report has them all."""
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


# How many of a site's strings must echo their members:
NAME_TABLE_ECHO = 0.8  # for it to be a name table
ARRAY_TIE_ECHO = 0.7  # for that alone to tie an array to an enum
UNDECLARED_TABLE_ECHO = 0.6  # for rows that are only an argument to be a table
ANY_ECHO = 0.3  # for there to be any chance that it is a name table
HINTING_ECHO = 0.5  # for tokens to be taken for a site before their names are resolved

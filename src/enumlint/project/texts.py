"""What the stages after reading look up in the text of files, worked out once."""

from collections.abc import Callable, Iterable

from enumlint.syntax.encoding import decode, with_plain_breaks
from enumlint.syntax.lexer import identifiers_in
from enumlint.syntax.source import Source


class Texts:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._words: dict[str, set[bytes]] = {}
        self._sources: dict[str, Source] = {}
        self._written: dict[str, str] = {}

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            for known in (self._words, self._sources, self._written):
                known.pop(name, None)

    def words(self, name: str) -> set[bytes]:
        """A file's identifiers, with the words in its comments and strings."""
        if name not in self._words:
            self._words[name] = identifiers_in(self._read(name))
        return self._words[name]

    def source(self, name: str) -> Source:
        if name not in self._sources:
            self._sources[name] = Source.from_bytes(name, self._read(name))
        return self._sources[name]

    def written(self, name: str) -> str:
        """With its comments, at the same offsets as its source's code."""
        if name not in self._written:
            self._written[name] = with_plain_breaks(decode(self._read(name)))
        return self._written[name]

    def lines(self, name: str, first: int, last: int) -> str:
        """As written, counted from 1."""
        starts, text = self.source(name).lines.starts, self.written(name)
        edges = max(first, 1) - 1, last
        start, end = (starts[at] if at < len(starts) else len(text) for at in edges)
        return text[start:end].removesuffix("\n")

"""What the stages after reading look up in the text of files, worked out once."""

import re
from collections.abc import Callable, Iterable, Set

from enumlint.model.enums import Enum
from enumlint.syntax.lexer import identifiers_in, plain_text, squash_bytes
from enumlint.syntax.source import Source

_MOST_SOUGHT = 8
_ENDS_IN_ENUM = re.compile(r"\benum\b[^{};]*$")


class Texts:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._words: dict[str, set[bytes]] = {}
        self._sources: dict[str, Source] = {}
        self._written: dict[str, str] = {}
        self._squashed: dict[str, bytes] = {}

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            for known in (self._words, self._sources, self._written, self._squashed):
                known.pop(name, None)

    def words(self, name: str) -> set[bytes]:
        """A file's identifiers, with the words in its comments and strings."""
        if name not in self._words:
            self._words[name] = identifiers_in(self._read(name))
        return self._words[name]

    def words_among(self, name: str, wanted: Set[bytes]) -> set[bytes]:
        """Looking for a few is quicker than splitting the file, and most files have none."""
        if name not in self._words and len(wanted) <= _MOST_SOUGHT:
            data = self._read(name)
            if not any(word in data for word in wanted):
                return set()
        return self.words(name).intersection(wanted)

    def squashed(self, name: str) -> bytes:
        if name not in self._squashed:
            self._squashed[name] = squash_bytes(self._read(name))
        return self._squashed[name]

    def source(self, name: str) -> Source:
        if name not in self._sources:
            self._sources[name] = Source.from_bytes(name, self._read(name))
        return self._sources[name]

    def written(self, name: str) -> str:
        """With its comments, at the same offsets as its source's code."""
        if name not in self._written:
            self._written[name] = plain_text(self._read(name))
        return self._written[name]

    def lines(self, name: str, first: int, last: int) -> str:
        """As written, counted from 1."""
        return self.written(name)[self._span(name, first, last)].removesuffix("\n")

    def code_on(self, name: str, line: int) -> str:
        """Without its comments."""
        return self.source(name).code[self._span(name, line, line)]

    def _span(self, name: str, first: int, last: int) -> slice:
        source = self.source(name)
        starts, edges = source.lines.starts, (max(first, 1) - 1, max(last, 0))
        return slice(*(starts[at] if at < len(starts) else len(source.code) for at in edges))

    def first_line(self, enum: Enum) -> int:
        """That of its keyword. Clang places it at its name, which may be on the next line."""
        path, line = enum.path, enum.location.line
        return line - bool(_ENDS_IN_ENUM.search(self.code_on(path, line - 1)))

    def comments_around(self, name: str, first: int, last: int) -> str:
        """Those in these lines, and those just above them."""
        while self.lines(name, first - 1, first - 1).strip():
            if self.code_on(name, first - 1).strip():
                break
            first -= 1
        span = self._span(name, first, last)
        pairs = zip(self.written(name)[span], self.source(name).code[span], strict=False)
        return "".join(written if code.isspace() else " " for written, code in pairs)

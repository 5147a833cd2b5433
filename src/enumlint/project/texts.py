"""What the stages after reading look up in the text of a file, worked out once."""

import re
from functools import cached_property

from enumlint.model.enums import Enum
from enumlint.syntax.lexer import identifiers_in, plain_text, squash_bytes
from enumlint.syntax.source import Source

_ENDS_IN_ENUM = re.compile(r"\benum\b[^{};]*$")


class Text:
    """Lines are counted from 1."""

    def __init__(self, name: str, data: bytes) -> None:
        self._name, self._data = name, data

    @cached_property
    def words(self) -> set[bytes]:
        """Its identifiers, with the words in its comments and strings."""
        return identifiers_in(self._data)

    @cached_property
    def squashed(self) -> bytes:
        return squash_bytes(self._data)

    @cached_property
    def source(self) -> Source:
        return Source.from_bytes(self._name, self._data)

    @cached_property
    def written(self) -> str:
        """With its comments, at the same offsets as its source's code."""
        return plain_text(self._data)

    @cached_property
    def _lines(self) -> dict[int, str]:
        return dict(enumerate(self.written.split("\n"), 1))

    def line(self, number: int) -> str:
        return self._lines.get(number, "")

    def _code_on(self, number: int) -> str:
        start = self.source.lines.starts[number - 1] if number in self._lines else 0
        return self.source.code[start : start + len(self.line(number))]

    def first_line(self, enum: Enum) -> int:
        """That of its keyword. Clang places it at its name, which may be on the next line."""
        line = enum.location.line
        return line - bool(_ENDS_IN_ENUM.search(self._code_on(line - 1)))

    def comments_around(self, first: int, last: int) -> str:
        """Those in these lines, and those just above them."""
        while self.line(first - 1).strip() and not self._code_on(first - 1).strip():
            first -= 1
        lines = range(first, last + 1)
        pairs = (zip(self.line(at), self._code_on(at), strict=True) for at in lines)
        remarks = ("".join(own if code == " " else " " for own, code in each) for each in pairs)
        return "\n".join(remarks)

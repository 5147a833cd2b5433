"""The insertions into one file, and the content that they give."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from enumlint.model.findings import Finding
from enumlint.model.insertions import Insertion
from enumlint.semantics.jobs import Margins
from enumlint.syntax.encoding import decode, encode
from enumlint.syntax.source import Source


@dataclass
class FileFix:
    path: str
    original: bytes
    insertions: dict[Finding, list[Insertion]] = field(default_factory=dict)
    entry_count: int = 0

    @cached_property
    def text(self) -> str:
        return decode(self.original)

    @cached_property
    def source(self) -> Source:
        return Source.from_bytes(self.path, self.original)

    @cached_property
    def _newline(self) -> str:
        return "\r\n" if 2 * self.text.count("\r\n") > self.text.count("\n") else "\n"

    def put(self, finding: Finding, insertions: Iterable[Insertion]) -> None:
        """Nothing is put between the two characters of a line end."""
        self.insertions[finding] = [
            Insertion(at - self.text.startswith("\r\n", at - 1), text.replace("\n", self._newline))
            for at, text in insertions
        ]

    def in_order(self) -> list[Insertion]:
        insertions = (each for group in self.insertions.values() for each in group)
        return sorted(insertions, key=lambda each: each.offset)

    def margins(self) -> Margins:
        """The lines before and after all of its insertions."""
        lines = self.source.lines
        changed = [lines.position(each.offset)[0] for each in self.in_order()] or [1]
        return Margins(changed[0] - 1, len(lines.starts) - changed[-1])

    def content(self) -> bytes:
        pieces, position = list[str](), 0
        for offset, text in self.in_order():
            pieces += self.text[position:offset], text
            position = offset
        byte_order_mark = self.original[: len(self.original) - len(encode(self.text))]
        return byte_order_mark + encode("".join(pieces) + self.text[position:])

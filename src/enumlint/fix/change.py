"""The insertions into one file: drafted, and then written or shown as a patch."""

import difflib
import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from enumlint.model.findings import Finding
from enumlint.model.groups import grouped
from enumlint.project.tree import write_atomically
from enumlint.syntax.lexer import decode, encode, spliced
from enumlint.syntax.source import Source
from enumlint.workspace.tasks import Addition

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
Gap = tuple[Finding, str]
Left = tuple[Finding, str, str]  # a gap that is not filled, and why


class UnfixableError(Exception):
    """The gap is left as it is; the message says why."""


class Insertion(NamedTuple):
    offset: int
    text: str


class FileFix(Struct, dict=True):
    path: str
    original: bytes
    insertions: dict[Finding, list[Insertion]] = {}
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

    def added_lines(self) -> Counter[int]:
        """For each line with an insertion, how many it grows by."""
        added = Counter[int]()
        for offset, text in self.in_order():
            added[self.source.locate(offset).line] += text.count("\n")
        return added

    def moved(self, lines: Iterable[int]) -> Iterator[int]:
        """Where the original's `lines` are afterwards, with all that were changed or added."""
        added, shift = self.added_lines(), 0
        for line in sorted({*lines, *added}):
            yield from range(line + shift, line + shift + added[line] + 1)
            shift += added[line]

    def content(self) -> bytes:
        byte_order_mark = self.original[: len(self.original) - len(encode(self.text))]
        changes = ((offset, offset, text) for offset, text in self.in_order())
        return byte_order_mark + encode(spliced(self.text, changes))


def write(root: Path, fix: FileFix) -> None:
    path = root / fix.path
    try:
        if path.read_bytes() != fix.original:
            raise UnfixableError("it changed while it was being checked")
        if not os.access(path, os.W_OK):
            raise UnfixableError("it is read-only")
        write_atomically(path, fix.content())
    except OSError as error:
        raise UnfixableError(error.strerror) from error


def as_patch(fix: FileFix, shown_path: str) -> bytes:
    name = os.fsencode(shown_path) + (b"\t" if " " in shown_path else b"")
    old, new = _LINE.findall(fix.original), _LINE.findall(fix.content())
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    )


class Draft(ABC):
    """Making one raises UnfixableError if the site can take nothing."""

    @abstractmethod
    def addition(self, name: str) -> Addition:
        """What a parse must show for that gap. Raises UnfixableError if it must be left."""

    @abstractmethod
    def insertions(self, names: Sequence[str]) -> Iterable[Insertion]: ...


class FileDraft(Struct):
    unchanged: FileFix
    drafts: dict[Finding, Draft] = {}
    additions: dict[Gap, Addition] = {}
    parts: list[list[Gap]] = []  # each is kept or left as one

    def gaps(self) -> list[Gap]:
        return [gap for part in self.parts for gap in part]

    def fix(self, gaps: Sequence[Gap]) -> FileFix:
        fix = FileFix(self.unchanged.path, self.unchanged.original, entry_count=len(gaps))
        for finding, names in grouped(gaps).items():
            fix.put(finding, self.drafts[finding].insertions(names))
        return fix

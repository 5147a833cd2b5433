"""Between enumlint's places and the client's, which has its own paths and unit of columns."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from enumlint.model.locations import Location, Position
from enumlint.project.tree import Tree
from enumlint.report.view import View
from enumlint.syntax.lexer import IDENTIFIER


class Buffer(NamedTuple):
    uri: str
    version: int | None
    data: bytes | None  # None once it is closed


class Places:
    def __init__(
        self, tree: Tree, folder: Path, opened: Mapping[str, Buffer], codec: PositionCodec
    ) -> None:
        """`opened` has the open files by their paths. `folder` may lead through a link."""
        self.view = View(tree)
        self.opened = {tree.name_of(path): each for path, each in opened.items()}
        self._folder, self._real_folder = folder, folder.resolve()
        self._codec = codec

    def uri(self, name: str) -> str:
        if name in self.opened:
            return self.opened[name].uri
        path = self.view.tree.root / name
        if path.is_relative_to(self._real_folder):
            path = self._folder / path.relative_to(self._real_folder)
        return from_fs_path(str(path)) or ""

    def document(self, name: str) -> types.OptionalVersionedTextDocumentIdentifier:
        version = self.opened[name].version if name in self.opened else None
        return types.OptionalVersionedTextDocumentIdentifier(self.uri(name), version)

    def position(self, place: Location) -> types.Position:
        before = self.view.line(place)[: place.column - 1].ljust(place.column - 1)
        return types.Position(place.line - 1, self._codec.client_num_units(before))

    def range(self, start: Location, end: Position | None = None) -> types.Range:
        last = Location(start.path, *(end or self.view.line_end(start)))
        return types.Range(self.position(start), self.position(last))

    def location(self, place: Location) -> types.Location:
        return types.Location(self.uri(place.path), self.range(place))

    def word_at(self, name: str, position: types.Position) -> tuple[Location, str] | None:
        """Where it starts, and the word."""
        line = self.view.line(Location(name, position.line + 1))
        for word in IDENTIFIER.finditer(line):
            start, end = (self._codec.client_num_units(line[:at]) for at in word.span())
            if start <= position.character <= end:
                return Location(name, position.line + 1, word.start() + 1), word[0]
        return None

"""Keeps a checker for each of the editor's folders."""

from pathlib import Path

from pygls.lsp.server import LanguageServer

from enumlint.project.tree import SOURCE_SUFFIXES
from enumlint.server.checker import Checker
from enumlint.server.client import Channel, Shown
from enumlint.server.places import Buffer
from enumlint.server.session import Load


class Folders:
    def __init__(self, server: LanguageServer, load: Load) -> None:
        self._server, self._load = server, load
        self._buffers: dict[str, Buffer] = {}
        self._shown: Shown = {}
        self.opened: set[Path] = set()
        self.checkers: dict[Path, Checker] = {}

    def set_opened(self, folders: set[Path]) -> None:
        if bool(folders) != bool(self.opened):  # loose files are checked in another way
            self._keep_only(set())
        self.opened = folders
        self._follow()

    def take(self, path: str, buffer: Buffer) -> None:
        """Every checker gets it, since one folder may include a header from another."""
        self._buffers[path] = buffer
        if buffer.data is None:
            del self._buffers[path]
        self._follow()
        for checker in self.checkers.values():
            checker.take(path, buffer)

    def checker_of(self, path: str) -> Checker | None:
        nearest = (self.checkers[each] for each in Path(path).parents if each in self.checkers)
        return next(nearest, next(iter(self.checkers.values()), None))

    def _follow(self) -> None:
        """With no folder open, the folders of the open files stand in."""
        loose = {Path(path).parent for path in self._buffers if path.endswith(SOURCE_SUFFIXES)}
        wanted = self.opened or loose
        self._keep_only(wanted)
        for folder in sorted(wanted - self.checkers.keys()):
            channel = Channel(self._server, self._shown)
            codec = self._server.workspace.position_codec
            checker = Checker(folder, not self.opened, self._load, channel, codec)
            for path, buffer in self._buffers.items():
                checker.take(path, buffer)
            self.checkers[folder] = checker
            checker.thread.start()

    def _keep_only(self, wanted: set[Path]) -> None:
        for folder in self.checkers.keys() - wanted:
            self.checkers[folder].client.close()
            self.checkers.pop(folder).stop()

    def stop(self) -> None:
        for checker in self.checkers.values():
            checker.stop()
        for checker in self.checkers.values():
            checker.thread.join(timeout=2)  # a slow file is not waited for

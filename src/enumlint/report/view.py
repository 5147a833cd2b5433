"""What every format needs: paths as the reader knows them, source lines, and safe text."""

import os
import re
import textwrap
from functools import cached_property
from pathlib import Path

from click import unstyle
from msgspec import Struct, field

from enumlint.check.analysis import Analysis
from enumlint.model.findings import Finding
from enumlint.model.locations import Location, Position
from enumlint.project.graph import Project

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST = 20


def printable(text: str) -> str:
    """One line in which nothing from a source file can steer a terminal."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def _relative(path: str, folder: str) -> str:
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # it is on another drive
        return path


class View(Struct, dict=True):
    project: Project
    analysis: Analysis = field(default_factory=Analysis)
    absolute_paths: bool = False
    width: int = 0  # of the terminal; zero where there is none
    lists_sites: bool = True
    fixable: set[Finding] = set()
    fixes: dict[Finding, list[tuple[Location, str]]] = {}
    _here: str = field(default_factory=lambda: os.path.realpath(os.getcwd()))
    _paths: dict[str, str] = {}

    @cached_property
    def findings(self) -> list[Finding]:
        return self.analysis.findings()

    def path(self, name: str) -> str:
        if name not in self._paths:
            absolute = os.path.normpath(self.project.tree.root / name)
            shown = absolute if self.absolute_paths else _relative(absolute, self._here)
            self._paths[name] = shown.replace(os.sep, "/")
        return self._paths[name]

    def place(self, location: Location) -> str:
        return f"{self.path(location.path)}:{location.line}:{location.column}"

    def repository_path(self, name: str) -> str:
        root = self.project.tree.root
        top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
        return Path(_relative(str(root / name), str(top))).as_posix()

    def end(self, finding: Finding) -> Position:
        """Just past the finding's last character."""
        start = finding.location
        if finding.end and finding.end > (start.line, start.column):
            return finding.end
        return self.line_end(start)

    def line_end(self, start: Location) -> Position:
        return start.line, max(start.column, len(self.line(start))) + 1

    def line(self, location: Location) -> str:
        return self.project.text(location.path).line(location.line).rstrip()


def fitted(label: str, text: str, width: int) -> list[str]:
    """`text` after a label that may be coloured. With no width, it stays on one line."""
    text, indent = printable(text), len(unstyle(label))
    if not width:
        return [label + text]
    room = max(width - indent, _NARROWEST)
    first, *rest = textwrap.wrap(text, room, break_on_hyphens=False) or [text]
    return [label + first, *(" " * indent + line for line in rest)]

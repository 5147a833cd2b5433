"""A workspace that follows the editor's buffers and the disk. Only one thread may use it.

It notices changes on disk whether or not the client reports any.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from enumlint.guard.commits import earlier_commits
from enumlint.guard.run import run_check
from enumlint.model.errors import InputError
from enumlint.model.findings import Finding, Suggestion, Verdict
from enumlint.model.settings import Settings
from enumlint.project.database import DATABASE_FILES
from enumlint.project.git import add_files
from enumlint.project.scope import OWNERSHIP_FILES
from enumlint.project.tree import SOURCE_SUFFIXES, Tree, UnreadableError, blob_id
from enumlint.registry import OTHER_SUFFIXES
from enumlint.syntax.lexer import decode
from enumlint.syntax.outline import without_misleading_branches
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import is_balanced
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.workspace import Tuning, Workspace

Load = Callable[[Path], tuple[Path, Settings]]  # the root and the settings, for a folder
_MOST_FOLLOWED = 20  # files that changed on disk; with more, the tree is read afresh
Stamps = dict[str, tuple[int, int]]  # when each file was written, and its size
_SETTINGS = ("enumlint.toml", "pyproject.toml", *DATABASE_FILES, *OWNERSHIP_FILES)


class Session:
    def __init__(self, folder: Path, is_loose: bool, load: Load, tuning: Tuning) -> None:
        """Of a folder that `is_loose`, only the open files are checked."""
        self._folder, self._is_loose, self._load, self._tuning = folder, is_loose, load, tuning
        self._root, self._settings = folder, Settings()
        self._stamps: Stamps = {}
        self._commits: list[str] = []
        self._buffers: dict[str, bytes] = {}  # by their paths as the client has them
        self._unlisted: set[str] = set()  # files that were read, though git may ignore them
        self._awaited: set[str] = set()  # where a missing header may appear
        self._unsaved: set[str] = set()
        self._known_unchecked: set[tuple[str, str]] = set()
        self.workspace: Workspace | None = None
        self.verdicts: list[Verdict] = []
        self.findings: list[Finding] = []
        self.suggestions: list[Suggestion] = []

    def open(self) -> Workspace:
        """May raise InputError. The disk is still watched, for a change that mends it."""
        self.close()
        self.forget_results()
        self._unlisted = set()
        try:
            self._root, settings = self._load(self._folder)
            self._settings = replace(settings, dependents=False)
        finally:
            self._stamps = self._stamp()
            self._commits = self._compared_commits()
        paths = self._paths()
        unsaved = {path: self._buffers[path] for path in paths if not os.path.exists(path)}
        self.workspace = open_workspace(
            self._root, self._settings, paths, unsaved, self._tuning, self._is_project()
        )
        self._stamps = self._stamp() | self._stamps
        self.take(self._buffers.copy())
        return self.workspace

    def _paths(self) -> list[str]:
        if not self._is_loose:
            return [str(self._folder)]
        return sorted(path for path in self._buffers if Path(path).parent == self._folder)

    def _is_project(self) -> bool:
        """Otherwise it is just the folder that a file lies in, such as the user's home."""
        marks = (self._root / name for name in (".git", *_SETTINGS))
        return not self._is_loose or any(each.exists() for each in marks)

    def _compared_commits(self) -> list[str]:
        """git is asked, since the files that hold its refs differ between kinds of checkout."""
        with suppress(InputError):
            return earlier_commits(self._root, self._settings.since or "HEAD")
        return []

    def forget_results(self) -> None:
        self.verdicts, self.findings, self.suggestions = [], [], []

    def close(self) -> None:
        if self.workspace:
            self.workspace.close()
            self.workspace = None

    def _stamp(self) -> Stamps:
        files = self._unlisted | self._awaited
        if self._is_project():
            add_files(tree := Tree(self._root, OTHER_SUFFIXES), self._settings.tracked_only)
            files |= {name for name in tree.files if name.endswith(tree.suffixes + _SETTINGS)}
        if self.workspace:
            files |= self.workspace.project.included_files
        return self._stamps_of(files)

    def _stamps_of(self, files: Iterable[str]) -> Stamps:
        """And of the settings, in every folder where the search for the root may find them."""
        root, folder, settings = self._root, self._folder, self._settings
        places = [folder, *folder.parents, root / "build", Path(settings.build_dir or root)]
        names = {str(place / name) for place in places for name in _SETTINGS if place != root}
        names.update(_SETTINGS, files, filter(None, [settings.baseline, settings.build_dir]))
        found = {}
        for name in names:
            with suppress(OSError, ValueError):  # an #include may name a NUL
                status = os.stat(os.path.join(root, name))
                found[name] = status.st_mtime_ns, status.st_size
        return found

    def take(self, buffers: Mapping[str, bytes | None]) -> list[str]:
        """None stands for a buffer that was closed. Returns the files whose text has changed."""
        edits, paths = {}, self._paths()
        for path, data in buffers.items():
            self._buffers.pop(path, None)
            if data is not None:
                self._buffers[path] = data
            if self.workspace and self._is_read(name := self.workspace.project.tree.name_of(path)):
                saved = content_of(self._root, name)
                is_saved = data is None or (saved is not None and decode(saved) == decode(data))
                if is_saved:
                    self._unsaved.discard(name)
                    edits[name] = saved
                else:
                    self._unsaved.add(name)
                    if not _is_half_typed(name, data or b"", saved or b""):
                        edits[name] = data
        if self._paths() != paths:
            self.close()
            return list(buffers)
        return self._edit(edits)

    def is_current(self, name: str) -> bool:
        """Whether the text that was checked is the text that an edit would go into."""
        assert self.workspace
        tree = self.workspace.project.tree
        opened = (data for path, data in self._buffers.items() if tree.name_of(path) == name)
        held = next(opened, content_of(self._root, name))
        return held is not None and decode(held) == decode(tree.peek(name))

    def _is_read(self, name: str) -> bool:
        assert self.workspace
        project = self.workspace.project
        is_new = not os.path.isabs(name) and not os.path.exists(self._root / name)
        is_ours = name.endswith(project.tree.suffixes) and (name in project.tree.files or is_new)
        return is_ours or name in project.included_files or name in self._unlisted

    def _edit(self, edits: Mapping[str, bytes | None]) -> list[str]:
        if not self.workspace:
            return []
        project = self.workspace.project
        changed = {
            name: data
            for name, data in edits.items()
            if data is None or project.digest(name) != blob_id(data)
        }
        if changed:
            self.workspace.edit(changed)
        return list(changed)

    def follow_disk(self) -> bool:
        """Whether anything has changed. If no edit can stand for that, the workspace is closed."""
        before, self._stamps = self._stamps, self._stamp()
        commits, self._commits = self._commits, self._compared_commits()
        changed = {name for name, _ in before.items() ^ self._stamps.items()}
        if not changed or not self.workspace:
            return bool(changed) or commits != self._commits
        tree = self.workspace.project.tree
        suggested = {each.location.path for each in self.suggestions}
        kept = changed & before.keys() & self._stamps.keys()
        rewritten = {name for name in kept if name.endswith(tree.suffixes) or name in suggested}
        if changed - rewritten or len(changed) > _MOST_FOLLOWED:
            self.close()
            return True
        opened = {tree.name_of(path): path for path in self._buffers}
        self._edit({name: content_of(self._root, name) for name in changed - opened.keys()})
        self.take({opened[name]: self._buffers[opened[name]] for name in changed & opened.keys()})
        return True

    def check_only(self, names: list[str]) -> dict[str, list[Finding]]:
        """A first answer, for each of these files that has news.

        It does not compare with HEAD, so what only that finds stands until the whole check.
        """
        assert self.workspace
        names = sorted(set(names).intersection(self.workspace.scope.targets()))
        found = self._settled(run_check(self.workspace, names).findings()) if names else []
        news = {}
        for name in names:
            own = [each for each in found if each.location.path == name]
            shown = [each for each in self.findings if each.location.path == name]
            sites = set(map(_identity, own))
            own += [each for each in shown if each.is_new and _identity(each) not in sites]
            if _gist(own) != _gist(shown):
                news[name] = own
        return news

    def check(self) -> None:
        assert self.workspace
        analysis = run_check(self.workspace)
        findings = analysis.findings()
        if not self._unsaved or not self.verdicts:
            self._known_unchecked = set(map(_identity, findings))
        self.verdicts, self.findings = analysis.verdicts, self._settled(findings)
        self.suggestions = analysis.suggestions
        self.workspace.cache.forget_unused()
        project = self.workspace.project
        self._awaited |= project.awaited_headers()
        read = project.tree.contents.keys() - project.tree.files
        read |= {each.location.path for each in self.suggestions}
        if fresh := read - self._unlisted:
            self._unlisted |= fresh
            self._stamps = self._stamps_of(fresh) | self._stamps

    def _settled(self, findings: list[Finding]) -> list[Finding]:
        """Without the unchecked sites that are due to unsaved text, such as a half-typed enum."""
        unchecked = (each for each in findings if each.rule == "unchecked-site" and each.site)
        new = {each for each in unchecked if _identity(each) not in self._known_unchecked}
        return [each for each in findings if each not in new]


def _identity(finding: Finding) -> tuple[str, str]:
    return finding.location.path, f"{finding.rule} {finding.site and finding.site.name}"


def _gist(findings: list[Finding]) -> set[object]:
    return {(_identity(each), name) for each in findings for name in each.enumerators or [""]}


def _is_half_typed(name: str, data: bytes, saved: bytes) -> bool:
    """With a bracket left open, all that follows would be misread. The text before it is kept."""

    def is_open(text: bytes) -> bool:
        return not is_balanced(without_misleading_branches(Source.from_bytes(name, text).outline))

    return name.endswith(SOURCE_SUFFIXES) and is_open(data) and not is_open(saved)


def content_of(root: Path, name: str) -> bytes | None:
    try:
        return Tree(root).read(name)
    except UnreadableError:
        return None

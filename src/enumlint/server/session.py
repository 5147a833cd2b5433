"""A workspace that follows the editor's buffers and the disk. Only one thread may use it."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from enumlint.check.run import run_check
from enumlint.model.findings import Finding, Verdict
from enumlint.model.settings import Settings
from enumlint.project.tree import blob_id
from enumlint.registry import language_of
from enumlint.server import disk
from enumlint.syntax.brackets import is_balanced
from enumlint.syntax.encoding import decode
from enumlint.syntax.lexer import strip_comments
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.workspace import Tuning, Workspace

Load = Callable[[Path], tuple[Path, Settings]]  # the root and the settings, for a folder
_MOST_FOLLOWED = 20  # files that changed on disk; with more, the tree is read afresh


class Session:
    def __init__(self, folder: Path, load: Load, tuning: Tuning) -> None:
        self._folder, self._load, self._tuning = folder, load, tuning
        self._root, self._settings = folder, Settings()
        self._stamps: disk.Stamps = {}
        self._buffers: dict[str, bytes] = {}  # by their paths as the client has them
        self._unlisted: set[str] = set()  # files that were read, though git may ignore them
        self._unsaved: set[str] = set()
        self._known_unchecked: set[tuple[str, str]] = set()
        self.workspace: Workspace | None = None
        self.verdicts: list[Verdict] = []
        self.findings: list[Finding] = []

    def open(self) -> Workspace:
        """May raise InputError. The disk is still watched, for a change that mends it."""
        self.close()
        self.verdicts, self.findings, self._unlisted = [], [], set()
        try:
            self._root, settings = self._load(self._folder)
            self._settings = replace(settings, dependents=False, no_guard=True, no_suggestions=True)
        finally:
            self._stamps = self._stamp()
        self.workspace = open_workspace(
            self._root, self._settings, [str(self._folder)], tuning=self._tuning
        )
        self._stamps = self._stamp() | self._stamps
        self.take(self._buffers.copy())
        return self.workspace

    def close(self) -> None:
        if self.workspace:
            self.workspace.close()
            self.workspace = None

    def _stamp(self) -> disk.Stamps:
        included = self.workspace.project.included_files if self.workspace else ()
        return disk.stamps(self._root, self._folder, self._settings, {*included, *self._unlisted})

    def take(self, buffers: Mapping[str, bytes | None]) -> list[str]:
        """None stands for a buffer that was closed. Returns the files whose text has changed."""
        edits = {}
        for path, data in buffers.items():
            self._buffers.pop(path, None)
            if data is not None:
                self._buffers[path] = data
            if self.workspace and self._is_read(name := self.workspace.project.tree.name_of(path)):
                saved = disk.content_of(self._root, name)
                is_saved = data is None or (saved is not None and decode(saved) == decode(data))
                if is_saved:
                    self._unsaved.discard(name)
                    edits[name] = saved
                else:
                    self._unsaved.add(name)
                    if not _is_half_typed(name, data or b"", saved or b""):
                        edits[name] = data
        return self._edit(edits)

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
        changed = {name for name, _ in before.items() ^ self._stamps.items()}
        if not changed or not self.workspace:
            return bool(changed)
        tree = self.workspace.project.tree
        rewritten = {
            name
            for name in changed & before.keys() & self._stamps.keys()
            if name.endswith(tree.suffixes)
        }
        if changed - rewritten or len(changed) > _MOST_FOLLOWED:
            self.close()
            return True
        opened = {tree.name_of(path): path for path in self._buffers}
        self._edit({name: disk.content_of(self._root, name) for name in changed - opened.keys()})
        self.take({opened[name]: self._buffers[opened[name]] for name in changed & opened.keys()})
        return True

    def check_only(self, names: list[str]) -> dict[str, list[Finding]]:
        assert self.workspace
        names = sorted(set(names).intersection(self.workspace.scope.targets()))
        found = self._settled(run_check(self.workspace, names).findings()) if names else []
        return {name: [each for each in found if each.location.path == name] for name in names}

    def check(self) -> None:
        assert self.workspace
        analysis = run_check(self.workspace)
        findings = analysis.findings()
        if not self._unsaved or not self.verdicts:
            self._known_unchecked = set(map(_identity, findings))
        self.verdicts, self.findings = analysis.verdicts, self._settled(findings)
        self.workspace.forget_unused()
        tree = self.workspace.project.tree
        if fresh := tree.contents.keys() - tree.files - self._unlisted:
            self._unlisted |= fresh
            self._stamps = self._stamp() | self._stamps

    def _settled(self, findings: list[Finding]) -> list[Finding]:
        """Without the unchecked sites that are due to unsaved text, such as a half-typed enum."""
        return [
            each
            for each in findings
            if each.rule != "unchecked-site"
            or not each.site
            or _identity(each) in self._known_unchecked
        ]


def _identity(finding: Finding) -> tuple[str, str]:
    return finding.location.path, f"{finding.rule} {finding.site and finding.site.name}"


def _is_half_typed(name: str, data: bytes, saved: bytes) -> bool:
    """With a bracket left open, all that follows would be misread. The text before it is kept."""
    if language_of(name):
        return False
    is_whole, was_whole = (is_balanced(strip_comments(decode(each))) for each in (data, saved))
    return was_whole and not is_whole

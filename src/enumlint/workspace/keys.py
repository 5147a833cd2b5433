"""What a cached answer rests on, as a digest. The cache adds the code that reads files."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from enumlint.project.graph import Includes, Project
from enumlint.semantics.jobs import Job
from enumlint.workspace.program import judging_digest

_DECIDE_OWNERSHIP = (".gitattributes", ".gitmodules")


class Keys:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._fingerprints: dict[tuple[object, ...], dict[str, bytes]] = defaultdict(dict)
        self._tree_digest = ""

    def forget(self, names: Iterable[str]) -> None:
        self._tree_digest = ""
        for name in names:
            for known in self._fingerprints.values():
                known.pop(name, None)

    def of_job(self, job: Job[Any]) -> str:
        """Covers the job, every file that it may read, and where each #include leads."""
        project, flags = self._project, job.flags
        digest = hashlib.sha256(ascii((job, project.digest(job.path))).encode())
        if not job.task.reads_includes:
            return digest.hexdigest()
        known = self._fingerprints[flags.include_dirs, flags.sysroot, job.leeway]
        for name, includes in project.closure(job.start, flags, job.leeway).items():
            if name not in known:
                known[name] = self._fingerprint(name, includes, flags.sysroot)
            digest.update(known[name])
        return digest.hexdigest()

    def _fingerprint(self, name: str, includes: Includes, sysroot: str) -> bytes:
        project = self._project
        found = [each or project.is_installed(header, sysroot) for header, each in includes.items()]
        facts = name, project.digest(name), project.summary(name).problem, found
        return hashlib.sha256(ascii(facts).encode()).digest()

    def of_question(self, question: object, names: Iterable[str] | None = None) -> str:
        """Covers the code that judges, and the files with `names`, or else every source."""
        project = self._project
        if names is None and not self._tree_digest:
            self._tree_digest = self._digest_of({*project.sources, *project.tree.edits})
        state = self._tree_digest if names is None else self._digest_of(names)
        return hashlib.sha256(f"{state}{question!a}".encode()).hexdigest()

    def _digest_of(self, names: Iterable[str]) -> str:
        project = self._project
        files = [(name, project.digest(name)) for name in sorted({*names, *self._git_files})]
        return hashlib.sha256(ascii((judging_digest(), project.flags, files)).encode()).hexdigest()

    @cached_property
    def _git_files(self) -> list[str]:
        return [name for name in self._project.tree.files if name.endswith(_DECIDE_OWNERSHIP)]

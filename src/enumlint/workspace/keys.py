"""What a cached answer rests on, as a digest. The cache adds the code that reads files."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from importlib import util
from pathlib import Path
from typing import Any

from enumlint.project.graph import Includes, Project
from enumlint.project.ownership import OWNERSHIP_FILES
from enumlint.semantics.unit import Job

_PACKAGE = Path(__file__).parent.parent
_GRAMMARS = "tree_sitter*-info"  # these folders are named after their versions
# Nothing in these runs in a worker.
AFTER_READING = frozenset({"check", "cli", "fix", "guard", "report", "rules", "server"})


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
        if not job.reads_includes:
            return digest.hexdigest()
        known = self._fingerprints[flags.include_dirs, flags.sysroot, job.search]
        for name, includes in project.closure(job.start, flags, job.search).items():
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
        return [name for name in self._project.tree.files if name.endswith(OWNERSHIP_FILES)]


@cache
def reading_digest() -> str:
    """Of the code that makes facts, and of the parsers that are installed."""
    clang = util.find_spec("clang")
    folders = (clang and clang.submodule_search_locations) or ()
    libraries = (path for each in folders for path in sorted(Path(each).glob("native/libclang*")))
    sizes = [path.stat().st_size for path in libraries]
    grammars = sorted(path.name for each in folders for path in Path(each).parent.glob(_GRAMMARS))
    parts = [each for each in _PACKAGE.iterdir() if each.name not in AFTER_READING]
    return _digest(parts, repr((sizes, grammars)))


@cache
def judging_digest() -> str:
    return _digest([_PACKAGE / name for name in AFTER_READING], "")


def _digest(parts: list[Path], libraries: str) -> str:
    digest = hashlib.sha256(libraries.encode())
    for part in sorted(parts):
        for path in (part, *sorted(part.rglob("*"))):
            if path.suffix in (".py", ".h"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]

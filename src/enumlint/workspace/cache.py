"""A disposable store of plain data, and the keys that say what each answer rests on.

Any fault in it only costs time.
"""

import hashlib
import os
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import util
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from msgspec import json
from msgspec.structs import replace

from enumlint.model.enums import Enum, shared
from enumlint.model.facts import Facts
from enumlint.project.graph import Includes, Project
from enumlint.project.scope import OWNERSHIP_FILES
from enumlint.project.tree import CACHE_FOLDER
from enumlint.semantics.unit import Job
from enumlint.syntax.summary import Summary, summarise

_DROP_OLDEST = "DELETE FROM store WHERE rowid < (SELECT max(rowid) FROM store) - 200000"
_FILE = "facts.sqlite"
_BUSY_SECONDS = 5
T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent
_GRAMMARS = "tree_sitter*-info"  # these folders are named after their versions
# Nothing in these runs in a worker.
AFTER_READING = frozenset({"check", "cli", "fix", "guard", "report", "rules", "server"})


class Cache:
    def __init__(self, root: Path | None) -> None:
        """With no root, nothing is kept beyond this run."""
        self._folder = root / CACHE_FOLDER if root else None
        self._known: dict[str, Any] = {}
        self._unsaved: dict[str, object] = {}
        self._used: set[str] = set()
        self._connection: sqlite3.Connection | None = None
        self._is_corrupt, self._owner = False, os.getpid()

    def __getstate__(self) -> dict[str, object]:
        """A spawned worker gets an empty cache, not the parent's."""
        return Cache(None).__dict__

    def get(self, key: str, expected: type[T]) -> T | None:
        self._used.add(key)
        if key not in self._known:
            self._known[key] = self._load(key, expected)
        return cast("T | None", self._known[key])

    def put(self, key: str, value: object, *, keep: bool = True) -> None:
        self._used.add(key)
        self._known[key] = value
        if keep:
            self._unsaved[key] = value

    def summary(self, digest: str, data: bytes) -> Summary:
        if os.getpid() != self._owner:
            return summarise(data)  # a worker must not touch the database
        if (summary := self.get(digest, Summary)) is None:
            self.put(digest, summary := summarise(data))
        return summary

    def forget_unused(self) -> None:
        """Drops from memory what nothing has asked for since this was last called."""
        for key in self._known.keys() - self._used:
            del self._known[key]
            self._unsaved.pop(key, None)
        self._used = set()

    def save(self) -> None:
        """Also closes the database, which must not be open while workers are forked."""
        rows, self._unsaved = self._unsaved, {}
        self.close()
        if not rows or not self._folder:
            return
        with suppress(OSError, sqlite3.Error, UnicodeError):
            self._folder.mkdir(exist_ok=True)
            if self._is_corrupt and not self._folder.is_symlink():
                (self._folder / _FILE).unlink(missing_ok=True)
                self._is_corrupt = False
            if connection := self._connect():
                with suppress(FileExistsError), open(self._folder / ".gitignore", "x") as file:
                    file.write("*\n")
                _write(connection, encoded(rows))
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self) -> sqlite3.Connection | None:
        if self._connection is None and self._folder and self._folder.is_dir():
            path = self._folder / _FILE
            # A checked-out symlink must not steer our writes elsewhere.
            if self._folder.is_symlink() or path.is_symlink() or path.exists() != path.is_file():
                return None
            self._connection = sqlite3.connect(path, timeout=_BUSY_SECONDS)
            self._connection.execute("PRAGMA synchronous = OFF")
        return self._connection

    def _load(self, key: str, expected: type[T]) -> T | None:
        try:
            connection = None if self._is_corrupt else self._connect()
            query = "SELECT value FROM store WHERE key = ?"
            row = connection and connection.execute(query, [reading_digest() + key]).fetchone()
            if not row:
                return None
            text, prefix = zlib.decompress(row[0]), f"{key} ".encode()
            if text.startswith(prefix):
                return decoded(text[len(prefix) :], expected, lambda key: self.get(key, Enum))
        except sqlite3.Error as error:
            self._is_corrupt |= not isinstance(error, sqlite3.OperationalError)
        except (zlib.error, msgspec.DecodeError, TypeError):
            pass  # the row is written afresh
        return None


def _write(connection: sqlite3.Connection, rows: Iterable[tuple[str, bytes]]) -> None:
    salt = reading_digest()
    packed = ((salt + key, zlib.compress(b"%b %b" % (key.encode(), text), 1)) for key, text in rows)
    with connection:
        connection.execute("CREATE TABLE IF NOT EXISTS store (key TEXT UNIQUE, value BLOB)")
        connection.executemany("REPLACE INTO store VALUES (?, ?)", packed)
        connection.execute(_DROP_OLDEST)


def encoded(values: Mapping[str, object]) -> Iterator[tuple[str, bytes]]:
    """Each row is a line of JSON. That of some facts is followed by the keys of their enums."""
    keys: dict[Enum | None, str] = {None: ""}
    for key, value in values.items():
        with suppress(UnicodeError):  # a path that is not UTF-8
            if not isinstance(value, Facts) or not value.sites:
                yield key, json.encode(value)
                continue
            for enum in (site.enum for site in value.sites if site.enum not in keys):
                text = json.encode(enum)
                keys[enum] = f"enum-{hashlib.sha256(text).hexdigest()}"
                yield keys[enum], text
            bare = replace(value, sites=tuple(replace(site, enum=None) for site in value.sites))
            own = [keys[site.enum] for site in value.sites]
            yield key, json.encode(bare) + b"\n" + json.encode(own)


def decoded(row: bytes, expected: type[T], enum_at: Callable[[str], Enum | None]) -> T | None:
    """None if one of its enums is gone."""
    text, _, rest = row.partition(b"\n")
    value = json.decode(text, type=expected)
    if isinstance(value, Enum):
        return cast(T, shared(value))
    if not isinstance(value, Facts) or not value.sites:
        return value
    keys = json.decode(rest, type=list[str])
    enums = {key: enum_at(key) for key in filter(None, keys)}
    if len(keys) != len(value.sites) or not all(enums.values()):
        return None
    pairs = zip(value.sites, keys, strict=True)
    return replace(value, sites=tuple(replace(site, enum=enums.get(key)) for site, key in pairs))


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
        is_installed = project.resolver.is_installed
        found = [each or is_installed(header, sysroot) for header, each in includes.items()]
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

"""The files under a root: on disk, or with some of them replaced in memory."""

import contextlib
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path

from pathspec import GitIgnoreSpec

from enumlint.model import limits


def _in_either_case(suffixes: str) -> tuple[str, ...]:
    return (*suffixes.split(), *suffixes.upper().split())


MODULE_SUFFIXES = (".cppm", ".ixx")
SHARED_SUFFIXES = (".m", ".cl")  # MATLAB and Lisp have these too, so the content decides
C_SUFFIXES = (".c", *SHARED_SUFFIXES)
UNIT_SUFFIXES = (
    *_in_either_case(".c .cc .cpp .cxx .c++ .cu .cce .hip .ino .mm"),
    *MODULE_SUFFIXES,
    *SHARED_SUFFIXES,
)
HEADER_SUFFIXES = _in_either_case(".h .hh .hpp .hxx .h++ .cuh .inl .ipp .tcc .tpp .h.in .hpp.in")
# Other languages use these too, so they count only where a C or C++ file includes them.
FRAGMENT_SUFFIXES = (".inc", ".def")
SOURCE_SUFFIXES = (*UNIT_SUFFIXES, *HEADER_SUFFIXES, *FRAGMENT_SUFFIXES)
CACHE_FOLDER = ".enumlint_cache"
_TOO_LARGE = f"it is over the limit of {limits.FILE_BYTES // 2**20} MiB"

Edits = Mapping[str, bytes | None]  # a file's content in memory; None for a deleted file


class UnreadableError(Exception):
    """A file cannot be read; the message says why."""


def blob_id(data: bytes) -> str:
    """Git's name for this content, so that unchanged files need not be fetched from git."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def is_under(path: str, folder: str) -> bool:
    if folder == ".":
        return not os.path.isabs(path)
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def ignore_spec(patterns: Iterable[str]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns, backend="simple")


class Tree:
    """Files are named by their path from the root, or by an absolute one outside it.

    Each file is read once, so that every stage sees the same bytes.
    """

    def __init__(self, root: Path, other_suffixes: tuple[str, ...] = ()) -> None:
        self.root = root
        self.other_suffixes = other_suffixes  # of the languages besides C and C++
        self.suffixes = SOURCE_SUFFIXES + other_suffixes
        self.files: set[str] = set()
        self.links: dict[str, str] = {}  # symlinks, to the real paths they stand for
        self.nested_clones: list[str] = []  # repositories in it that are no submodules
        self.closed_folders: dict[str, str] = {}  # folders that could not be listed, and why
        self.foreign_clones: list[str] = []  # git refuses them, since another user owns them
        self._prefix = os.path.join(root, "")
        self.edits: Edits = {}
        self._was_listed: dict[str, bool] = {}  # of each edited file, before its first edit
        self.contents: dict[str, bytes] = {}  # as read from the disk, in that order

    def name_of(self, path: str | Path) -> str:
        real = os.path.realpath(os.path.join(self.root, path))
        # On Windows, the drive and the folders may be written in either case.
        is_inside = os.path.normcase(real + os.sep).startswith(os.path.normcase(self._prefix))
        name = (real[len(self._prefix) :] or ".") if is_inside else real
        return name.replace(os.sep, "/")

    def is_c(self, name: str) -> bool:
        """Or C++, rather than another language."""
        return not name.endswith(self.other_suffixes)

    def set_edits(self, edits: Edits) -> set[str]:
        """Puts `edits` in place of the earlier ones, and returns the files that differ."""
        changed = edits.keys() ^ self.edits.keys()
        changed |= {name for name in edits.keys() - changed if edits[name] != self.edits[name]}
        self.edits = dict(edits)
        for name in changed:
            was_listed = self._was_listed.setdefault(name, name in self.files)
            exists = not self._is_deleted(name) if name in edits else was_listed
            if exists:
                self.files.add(name)
            else:
                self.files.discard(name)
        return changed

    def _is_deleted(self, name: str) -> bool:
        return name in self.edits and self.edits[name] is None

    def find(self, path: str) -> str | None:
        """The name of the regular file at `path`, which git may ignore."""
        path = os.path.normpath(path).replace(os.sep, "/")
        if path in self.files:
            return path
        if not os.path.isfile(os.path.join(self._prefix, path)):
            return None
        name = self.name_of(path)
        return None if self._is_deleted(name) else name

    def read(self, name: str) -> bytes:
        if name not in self.edits and name not in self.contents:
            self.contents[name] = self._read_from_disk(name)
        data = self.edits[name] if name in self.edits else self.contents[name]
        if data is None:
            raise UnreadableError("it has been deleted")
        if len(data) > limits.FILE_BYTES:
            raise UnreadableError(_TOO_LARGE)
        return data

    def peek(self, name: str, most: int = limits.FILE_BYTES) -> bytes:
        """It is not kept. A file that is unreadable, or has over `most` bytes, gives nothing."""
        try:
            is_known = name in self.edits or name in self.contents
            data = self.read(name) if is_known else self._read_from_disk(name, most)
        except UnreadableError:
            return b""
        return data if len(data) <= most else b""

    def _read_from_disk(self, name: str, most: int = limits.FILE_BYTES) -> bytes:
        try:
            status = os.stat(path := os.path.join(self._prefix, name))
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("it is not a regular file")
            if status.st_size > most:
                raise UnreadableError(_TOO_LARGE)
            with open(path, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise UnreadableError(f"it cannot be read ({error.strerror})") from error

    def text(self, name: str) -> str:
        """Of a small file of settings; nothing if it cannot be read."""
        return self.peek(name).decode("utf-8-sig", "replace")


def is_valid_pattern(pattern: str) -> bool:
    try:
        ignore_spec([pattern])
    except ValueError:
        return False
    return True


def write_atomically(path: Path, data: bytes) -> None:
    """A symlink stays a symlink, and the file keeps its mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".enumlint-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)

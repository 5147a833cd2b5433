"""Digests of enumlint's own code, so that the cache outlives no change that could alter it."""

import hashlib
from functools import cache
from importlib import util
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# Nothing in these runs while a file is read.
_AFTER_READING = frozenset(
    {"check", "cli", "coverage", "fix", "history", "report", "rules", "server", "suppression"}
)


@cache
def reading_digest() -> str:
    """Of the code that makes facts, and of the libclang that is installed."""
    clang = util.find_spec("clang")
    folders = (clang and clang.submodule_search_locations) or ()
    libraries = (path for each in folders for path in sorted(Path(each).glob("native/libclang*")))
    sizes = [path.stat().st_size for path in libraries]
    return _digest([each for each in _PACKAGE.iterdir() if each.name not in _AFTER_READING], sizes)


@cache
def judging_digest() -> str:
    return _digest([_PACKAGE / name for name in _AFTER_READING], [])


def _digest(parts: list[Path], sizes: list[int]) -> str:
    digest = hashlib.sha256(repr(sizes).encode())
    for part in sorted(parts):
        for path in (part, *sorted(part.rglob("*"))):
            if path.suffix in (".py", ".h"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]

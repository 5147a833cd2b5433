"""Digests of enumlint's own code, so that the cache outlives no change that could alter it."""

import hashlib
from functools import cache
from importlib import util
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_GRAMMARS = "tree_sitter*-info"  # these folders are named after their versions
# Nothing in these runs in a worker. `explanation` has a task, so it is not among them.
AFTER_READING = frozenset(
    {
        "check",
        "cli",
        "coverage",
        "fix",
        "history",
        "intent",
        "report",
        "rules",
        "server",
        "suppression",
    }
)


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

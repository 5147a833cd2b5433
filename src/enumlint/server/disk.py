"""Notices changes on disk, whether or not the client reports any."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from enumlint.guard.commits import earlier_commits
from enumlint.model.errors import InputError
from enumlint.model.settings import Settings
from enumlint.project.database import DATABASE_FILES
from enumlint.project.discovery import add_files
from enumlint.project.ownership import OWNERSHIP_FILES
from enumlint.project.tree import Tree, UnreadableError
from enumlint.registry import OTHER_SUFFIXES

Stamps = dict[str, tuple[int, int]]  # when each file was written, and its size
_SETTINGS = ("enumlint.toml", "pyproject.toml", *DATABASE_FILES, *OWNERSHIP_FILES)


def is_project(root: Path) -> bool:
    """Otherwise it is just the folder that a file lies in, such as the user's home."""
    return any((root / name).exists() for name in (".git", *_SETTINGS))


def own_files(root: Path, settings: Settings) -> set[str]:
    tree = Tree(root, OTHER_SUFFIXES)
    add_files(tree, settings.tracked_only)
    return {name for name in tree.files if name.endswith(tree.suffixes + _SETTINGS)}


def compared_commits(root: Path, settings: Settings) -> list[str]:
    """git is asked, since the files that hold its refs differ between kinds of checkout."""
    with suppress(InputError):
        return earlier_commits(root, settings.since or "HEAD")
    return []


def stamps(root: Path, folder: Path, settings: Settings, files: Iterable[str]) -> Stamps:
    """Of `files` and the settings. `folder` is where the search for the root began."""
    places = [folder, *folder.parents, root / "build", Path(settings.build_dir or root)]
    names = {str(place / name) for place in places for name in _SETTINGS if place != root}
    names.update(_SETTINGS, files, filter(None, [settings.baseline, settings.build_dir]))
    found = {}
    for name in names:
        with suppress(OSError, ValueError):  # an #include may name a NUL
            status = os.stat(os.path.join(root, name))
            found[name] = status.st_mtime_ns, status.st_size
    return found


def content_of(root: Path, name: str) -> bytes | None:
    try:
        return Tree(root).read(name)
    except UnreadableError:
        return None

"""Makes a workspace from the settings and the paths that the user gave."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from enumlint.model.errors import InputError, log
from enumlint.model.settings import Settings
from enumlint.project.database import Database
from enumlint.project.flags import Flags, read_flags
from enumlint.project.git import add_files, walk
from enumlint.project.graph import Project
from enumlint.project.scope import Ownership, Scope
from enumlint.project.tree import HEADER_SUFFIXES, SHARED_SUFFIXES, UNIT_SUFFIXES, Tree, is_under
from enumlint.registry import OTHER_SUFFIXES, language_of
from enumlint.workspace.cache import Cache
from enumlint.workspace.workspace import Tuning, Workspace


def open_workspace(
    root: Path,
    settings: Settings,
    paths: Sequence[str],
    buffers: Mapping[str, bytes] | None = None,
    tuning: Tuning | None = None,
    is_project: bool = True,
) -> Workspace:
    """`buffers` stand for files, saved or not. A root that is no project is not searched."""
    buffers = buffers or {}
    tree = Tree(root, OTHER_SUFFIXES)
    for path in paths:
        if path not in buffers and not os.path.lexists(path):
            raise InputError(f"no such file or folder: {path}")
    names = tuple(tree.name_of(os.path.abspath(path)) for path in paths)
    if is_project and not all(map(os.path.isabs, names)):
        add_files(tree, settings.tracked_only)
    _add_named(tree, names, settings.tracked_only)
    for folder in tree.foreign_clones:
        log.warning(
            "git refuses to read %s, because another user owns it. So untracked files are checked "
            "too, and changes are not guarded. If you trust it, add it to git's safe.directory",
            folder,
        )
    tree.set_edits({tree.name_of(os.path.abspath(path)): data for path, data in buffers.items()})
    flags, dropped = _own_flags(settings, tree)
    for argument in dropped:
        log.warning("ignoring %s, which enumlint does not pass to clang", argument)
    cache = Cache(root if is_project and not settings.no_cache else None)
    database = Database(tree, Path(settings.build_dir) if settings.build_dir else None)
    project = Project(tree, database, flags, cache.summary)
    ownership = Ownership(tree, settings.vendored, settings.tests)
    scope = Scope(project, names, settings.exclude, ownership)
    workspace = Workspace(scope, settings, cache, tuning or Tuning())
    if not settings.since:  # which need not look at any file if none has changed
        workspace.scan_ahead()
    if not _has_sources(scope):
        unless = ", unless excluded" if settings.exclude else ""
        raise InputError(f"no C or C++ source file in {', '.join(paths)}{unless}")
    for name, why in scope.skipped():
        log.warning("skipped %s: %s", name, why)
    return workspace


def _add_named(tree: Tree, names: Sequence[str], is_tracked_only: bool) -> None:
    for name in names:
        own = (each for each in tree.files if is_under(each, name) and each.endswith(tree.suffixes))
        if not (tree.root / name).is_dir():
            tree.files.add(name)
        elif os.path.isabs(name) or not (name == "." or is_tracked_only or any(own)):
            walk(tree, name)  # outside the root, or ignored by git and yet asked for


def _own_flags(settings: Settings, tree: Tree) -> tuple[Flags, list[str]]:
    arguments = [
        *(f"-I{folder}" for folder in settings.include_dir),
        *(f"-D{definition}" for definition in settings.define),
        *(f"-U{name}" for name in settings.undefine),
        *([f"-std={settings.std}"] if settings.std else []),
        *settings.extra_arg,
    ]
    return read_flags(arguments, tree.root, tree)


def _has_sources(scope: Scope) -> bool:
    """Copies alone are not enough, since they say nothing without an original."""
    own = (one for one in scope.project.tree.files if one.endswith(UNIT_SUFFIXES + HEADER_SUFFIXES))
    surely_c = (name for name in own if not name.endswith(SHARED_SUFFIXES))
    if any(scope.covers(name) and scope.included([name]) for name in surely_c):
        return True
    languages = map(language_of, scope.candidates())
    has_only_copies = not scope.project.sources and all(each and each.trigger for each in languages)
    return bool(scope.targets() or scope.vendored()) and not has_only_copies

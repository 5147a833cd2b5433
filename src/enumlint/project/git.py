"""Asks git, and finds the files that it counts or would count.

It never fetches, and runs no program that a repository names.
"""

import os
import re
import stat
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from enumlint.project.tree import CACHE_FOLDER, Tree, ignore_spec, is_valid_pattern

_SAFE = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_NO_FETCH = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
# A hook is given these for its own repository, and they would mislead git in a submodule.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")
_VENV = "pyvenv.cfg"  # it marks a virtual environment
_CLOSED = re.compile(r"could not open directory '(.*?)/?': (.*)")
_LITTER = re.compile(r"(?:^|/)\.[#_][^/]*$")  # Emacs's locks and macOS's resource forks


def _program() -> str:
    """Windows would look in the working directory first, which is the repository's."""
    if sys.platform != "win32":
        return "git"
    places = (os.path.join(each.strip('"'), "git.exe") for each in os.get_exec_path())
    return next((each for each in places if os.path.isabs(each) and os.path.isfile(each)), "")


class Git(NamedTuple):
    folder: Path
    is_nested: bool = False

    def run(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        """If git is not installed, it fails as it does outside a repository."""
        misleading = self._misleading_variables()
        own = {name: value for name, value in os.environ.items() if name not in misleading}
        command, env = [_program(), *_SAFE, *arguments], own | _NO_FETCH
        try:
            return subprocess.run(
                command, cwd=self.folder, input=given, capture_output=True, env=env
            )
        except OSError:
            return subprocess.CompletedProcess(command, 1, b"", b"git is not installed")

    def _misleading_variables(self) -> tuple[str, ...]:
        if self.is_nested:
            return _OF_ONE_REPOSITORY
        # A hook in a linked worktree is given GIT_DIR alone, which makes any folder the top.
        is_below_top = not (self.folder / ".git").exists() and any(
            (each / ".git").exists() for each in self.folder.parents
        )
        return ("GIT_DIR",) if is_below_top and "GIT_WORK_TREE" not in os.environ else ()

    def answer(self, *arguments: str) -> str:
        """Nothing if it fails."""
        done = self.run(*arguments)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()

    def names(self, *arguments: str) -> list[str]:
        return [name for name in os.fsdecode(self.run(*arguments).stdout).split("\0") if name]

    def below(self, folder: str) -> "Git":
        return Git(self.folder / folder, is_nested=True)


# Of each .gitignore: its folder, its patterns for files, and those for folders.
_IgnoreRules = tuple[tuple[str, GitIgnoreSpec, GitIgnoreSpec], ...]


def add_files(tree: Tree, is_tracked_only: bool) -> None:
    if not _add_from_git(tree, Git(tree.root), "", is_tracked_only):
        walk(tree, ".")


def _add_from_git(tree: Tree, git: Git, prefix: str, is_tracked_only: bool) -> bool:
    """False outside a repository, or in a folder that it ignores."""
    untracked = () if is_tracked_only else ("--others", "--exclude-standard")
    done = git.run("ls-files", "-z", "--cached", *untracked)
    names = [prefix + name for name in dict.fromkeys(os.fsdecode(done.stdout).split("\0")) if name]
    if b"dubious ownership" in done.stderr:
        tree.foreign_clones.append(str(git.folder))
    if done.returncode or not (names or is_tracked_only):
        return False
    for folder, cause in _CLOSED.findall(os.fsdecode(done.stderr)):
        tree.closed_folders[prefix + folder] = cause
    environments = [name.removesuffix(_VENV) for name in names if name.endswith(f"/{_VENV}")]
    for name in names:
        if name.startswith((*environments, f"{CACHE_FOLDER}/")) or _LITTER.search(name):
            continue
        try:
            mode = os.lstat(f"{tree.root}/{name}").st_mode
        except OSError:
            continue  # deleted, or left out by a sparse checkout
        if stat.S_ISLNK(mode):
            _add_link(tree, name)
        elif not stat.S_ISDIR(mode):
            tree.files.add(name)
        elif os.path.exists(tree.root / name / ".git"):
            folder = name.rstrip("/")
            if name != folder:  # git marks those that are no submodules with a slash
                if _is_a_worktree(tree, name):
                    continue
                tree.nested_clones.append(folder)
            if not _add_from_git(tree, Git(tree.root).below(folder), f"{folder}/", is_tracked_only):
                walk(tree, folder)
    return True


def _is_a_worktree(tree: Tree, prefix: str) -> bool:
    """A second checkout of a project would double each of its sites."""
    return bool(re.search(r"[/\\]worktrees[/\\][^/\\]+\s*$", tree.text(f"{prefix}.git")))


def walk(tree: Tree, top: str) -> None:
    """Adds the files below `top` that its .gitignore files do not name, without asking git."""
    start = "" if top == "." else top.rstrip("/") + "/"
    pending = [(start, _rules_from(tree, start, ".git/info/exclude"))]
    while pending:
        prefix, rules = pending.pop()
        try:
            entries = list(os.scandir(tree.root / prefix))
        except OSError as error:
            tree.closed_folders[prefix.rstrip("/") or "."] = error.strerror or ""
            continue
        names = {entry.name for entry in entries}
        is_worktree = ".git" in names and _is_a_worktree(tree, prefix)
        if prefix != start and (_VENV in names or is_worktree):
            continue  # a virtual environment holds other projects' headers and stubs
        if ".gitignore" in names:
            rules = (*_rules_from(tree, prefix, ".gitignore"), *rules)
        for entry in entries:
            name = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in (".git", CACHE_FOLDER) and not _ignores(rules, name + "/"):
                    pending.append((name + "/", rules))
            elif name.endswith(tree.suffixes) and (_LITTER.search(name) or _ignores(rules, name)):
                continue
            elif entry.is_symlink():
                _add_link(tree, name)
            else:
                tree.files.add(name)


def _add_link(tree: Tree, name: str) -> None:
    target, path = tree.name_of(name), tree.root / name
    if os.path.isdir(path) or (os.path.exists(path) and not os.path.isabs(target)):
        tree.links[name] = target
    else:
        tree.files.add(name)  # nothing else in the tree stands for it


def _rules_from(tree: Tree, prefix: str, file_name: str) -> _IgnoreRules:
    lines = list(filter(is_valid_pattern, tree.text(prefix + file_name).splitlines()))
    # Without final slashes, since pathspec would let `*` win over `!*/`.
    for_folders = filter(is_valid_pattern, (line.rstrip().removesuffix("/") for line in lines))
    return ((prefix, ignore_spec(lines), ignore_spec(for_folders)),) if lines else ()


def _ignores(rules: _IgnoreRules, name: str) -> bool:
    """A folder's name ends in a slash."""
    for prefix, for_files, for_folders in rules:
        spec = for_folders if name.endswith("/") else for_files
        if (ignored := spec.check_file(name.removeprefix(prefix).rstrip("/")).include) is not None:
            return ignored
    return False

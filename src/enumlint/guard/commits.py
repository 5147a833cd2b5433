"""An earlier commit's files, read from git's objects. The checkout is never touched."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from enumlint.model.errors import InputError
from enumlint.model.groups import grouped
from enumlint.project.git import Git
from enumlint.project.graph import Project
from enumlint.project.tree import SOURCE_SUFFIXES, Edits, Tree, UnreadableError, blob_id, is_under

_DEEPEN = "fetch more history, with `git fetch --unshallow` or `fetch-depth: 0` in CI"
_SUBMODULE, _LINK = "160000", "120000"
_INCLUDED = re.compile(rb'#[ \t]*+(?:include|import|define)[^"<\n]*+["<](?:[^">\n]*/)?([^">\n]+)')


class _Blob(NamedTuple):
    id: str
    git: Git  # the repository that has it


def earlier_commits(root: Path, ref: str) -> list[str]:
    """The merge base of `ref` and HEAD; and during a merge, what is being merged.

    Before the first commit there is none, and an empty name stands for it.
    """
    git = Git(root)
    probe = git.run("rev-parse", "--is-shallow-repository")
    if probe.returncode:
        cause = os.fsdecode(probe.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
        raise InputError(f"--since needs a git repository ({cause}); use a clone, or --baseline")
    is_shallow = probe.stdout.strip() == b"true"
    head, merged, commit = (
        git.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        for name in ("HEAD", "MERGE_HEAD", ref)
    )
    if not head and not commit and ref in ("HEAD", "@"):
        return [""]
    if not commit and is_shallow:
        raise InputError(f"'{ref}' is not in this shallow clone; {_DEEPEN}")
    if not commit:
        raise InputError(f"git does not know '{ref}'; check its spelling, or `git fetch` it")
    base = git.answer("merge-base", commit, *filter(None, [head or "HEAD", merged]))
    if not base and is_shallow:
        raise InputError(f"this shallow clone lacks the merge base of '{ref}' and HEAD; {_DEEPEN}")
    if not base:
        raise InputError(f"'{ref}' and HEAD share no history; name a ref that HEAD branched from")
    return [base, merged] if merged and commit == head else [base]


def edits_back_to(project: Project, commit: str) -> Edits:
    """What turns the tree into that of `commit`."""
    tree, kept = project.tree, list[str]()
    blobs = dict(_blobs(Git(tree.root), commit, "", kept)) if commit else {}
    kept += tree.nested_clones
    included, contents = _IncludedNames(tree), dict[str, bytes]()
    # The files that a sparse checkout omits are not deleted, and may not be fetched.
    listed = Git(tree.root).names("ls-files", "-z", "-t") if blobs.keys() - tree.files else ()
    left_out = {entry[2:] for entry in listed if entry.startswith("S ")}
    # An earlier file may include one that nothing includes now.
    while changed := {
        name: blob
        for name, blob in blobs.items()
        if name not in contents and included.may_be_read(name) and _differs(project, name, blob)
        if name in tree.files or name not in left_out
    }:
        fetched = _contents(changed)
        contents |= fetched
        included.add_from(fetched.values())
    added = {
        name
        for name in tree.files - blobs.keys()
        if included.may_be_read(name) and not os.path.isabs(name)
        if not any(is_under(name, path) for path in kept)
    }
    # A checkout may have other line ends than its commit.
    edited = {
        name: data
        for name, data in contents.items()
        if name not in tree.files or data.splitlines() != project.text_bytes(name).splitlines()
    }
    return {**edited, **dict.fromkeys(added)}


class _IncludedNames:
    """The base names in #include lines. The include graph is exact, but takes far longer."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._names = tree, set[str]()
        others = (name for name in tree.files if not name.endswith(SOURCE_SUFFIXES))
        self._files = grouped((posixpath.basename(name), name) for name in others)
        self.add_from(self._texts(name for name in tree.files if name.endswith(SOURCE_SUFFIXES)))

    def _texts(self, names: Iterable[str]) -> Iterator[bytes]:
        for name in names:
            with suppress(UnreadableError):
                yield self._tree.read(name)

    def add_from(self, texts: Iterable[bytes]) -> None:
        written = {name for text in texts for name in _INCLUDED.findall(text)}
        if fresh := set(map(os.fsdecode, written)) - self._names:
            self._names |= fresh
            self.add_from(self._texts(name for base in fresh for name in self._files[base]))

    def may_be_read(self, name: str) -> bool:
        return name.endswith(self._tree.suffixes) or posixpath.basename(name) in self._names


def _differs(project: Project, name: str, blob: _Blob) -> bool:
    tree = project.tree
    if name not in tree.files:
        return not os.path.lexists(tree.root / name)
    return project.digest(name) != blob.id


def _blobs(git: Git, commit: str, prefix: str, kept: list[str]) -> Iterator[tuple[str, _Blob]]:
    """Symlinks, and submodules that are not checked out, are `kept` as they are now."""
    done = git.run("ls-tree", "-r", "-z", commit)
    if done.returncode and prefix:
        fact = f"the submodule {prefix} lacks its earlier commit {commit}"
        raise InputError(f"{fact}; run `git fetch` in it")
    if done.returncode:
        raise InputError(f"git cannot list {commit}: {os.fsdecode(done.stderr).strip()}; {_DEEPEN}")
    for entry in filter(None, os.fsdecode(done.stdout).split("\0")):
        details, _, name = entry.partition("\t")
        mode, _, identity = details.split()
        if mode == _SUBMODULE and (git.folder / name / ".git").exists():
            yield from _blobs(git.below(name), identity, f"{prefix}{name}/", kept)
        elif mode in (_SUBMODULE, _LINK):
            kept.append(prefix + name)
        else:
            yield prefix + name, _Blob(identity, git)


def _contents(blobs: dict[str, _Blob]) -> dict[str, bytes]:
    contents = {}
    for git, names in grouped((blob.git, name) for name, blob in blobs.items()).items():
        request = "".join(f"{blobs[name].id}\n" for name in names).encode()
        output, position = git.run("cat-file", "--batch", given=request).stdout, 0
        for name in names:
            start = output.find(b"\n", position) + 1
            header = output[position:start].split()
            if len(header) != 3:
                raise InputError(
                    f"git lacks the earlier content of {name}, and enumlint never fetches; "
                    "clone without --filter, or run `git diff REF` once to bring it"
                )
            position = start + int(header[2]) + 1
            contents[name] = output[start : position - 1]
    return contents


def unchanged_since(tree: Tree, baseline: Path) -> Callable[[str], bool]:
    """Whether a file is as it was when the baseline was written: by git, or else by the clock."""
    git = Git(tree.root)
    commit = git.answer("log", "-1", "--format=%H", "--", str(baseline))
    if not commit:
        written = baseline.stat().st_mtime
        return lambda name: (
            name not in tree.edits
            and os.path.exists(tree.root / name)
            and os.path.getmtime(tree.root / name) <= written
        )
    if git.answer("rev-parse", "--is-shallow-repository") == "true":
        return lambda name: False  # every file seems to come from the one commit
    ids = {name: blob.id for name, blob in _blobs(git, commit, "", [])}
    return lambda name: name in tree.files and ids.get(name) == blob_id(tree.read(name))

"""The labelled tables, and the commits of public repositories that they are about."""

import csv
import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click

Row = dict[str, str]

TABLES = Path(__file__).parent / "labelled"
_KEPT = Path(tempfile.gettempdir(), "enumlint-benchmark")


def rows(table: str) -> list[Row]:
    with open(TABLES / f"{table}.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def by_commit(table: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in table:
        groups.setdefault((row["repo"], row["commit"]), []).append(row)
    return groups


def _clone_of(repo: str) -> str:
    owner, name = repo.split("/")
    clone = os.environ.get("ENUMLINT_CLONES", "").format(owner=owner, name=name)
    if not os.path.isdir(clone):
        raise click.ClickException(f"ENUMLINT_CLONES leads to no clone of {repo}")
    return clone


def work_tree(repo: str, commit: str) -> Path:
    """A git checkout of one commit. Each repository has one, which is kept for later runs."""
    tree = _KEPT / repo.replace("/", "-")
    if not tree.exists():
        clone = ["git", "clone", "--quiet", "--shared", "--no-checkout", _clone_of(repo), tree]
        subprocess.run(clone, check=True)
    # A partial clone may lack its largest files, which git then complains of.
    subprocess.run(["git", "checkout", "-qf", "--detach", commit], cwd=tree, capture_output=True)
    return tree


def checkout(repo: str, commit: str) -> Path:
    """The files of one commit, without git's own. They are kept for later runs."""
    tree = _KEPT / f"{repo.replace('/', '-')}-{commit}"
    if tree.exists():
        return tree
    _KEPT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_KEPT) as scratch:
        draft = Path(scratch, "tree")
        draft.mkdir()
        git = ["git", f"--git-dir={_clone_of(repo)}", f"--work-tree={draft}"]
        own_index = {**os.environ, "GIT_INDEX_FILE": f"{scratch}/index"}
        subprocess.run([*git, "read-tree", commit], env=own_index, check=True)
        # A partial clone may lack its largest files, which are no sources.
        subprocess.run([*git, "checkout-index", "--all"], env=own_index, capture_output=True)
        return draft.rename(tree)

"""Measures enumlint against clang, and shows what its short cuts change.

The tree is copied first, so the one that you name is never changed. Needs Linux or macOS.
"""

import difflib
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from trees import (
    clang_option,
    files_option,
    paths_argument,
    run_clang,
    scratch_tree,
    tree_option,
    workspace,
)

from enumlint.check.analysis import analyse
from enumlint.project.tree import UNIT_SUFFIXES
from enumlint.report import json_report
from enumlint.report.view import View
from enumlint.workspace.workspace import Tuning, Workspace


def check_seconds(*paths: str) -> float:
    start = time.monotonic()
    command = [sys.executable, "-m", "enumlint", "check", "--format=json", "--no-sites", *paths]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        raise click.ClickException(done.stderr)
    return time.monotonic() - start


def peak() -> float:
    """The memory of the largest process that has ended, in MiB."""
    size = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return size / 2 ** (20 if sys.platform == "darwin" else 10)


def clang_seconds(clang: str, opened: Workspace, unit: str) -> float | None:
    start = time.monotonic()
    return None if run_clang(clang, opened, unit) is None else time.monotonic() - start


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@tree_option
@files_option
@paths_argument
@clang_option
def speed(tree: Path | None, files: int, paths: tuple[str, ...], clang: str) -> None:
    """Cold, unchanged and one-edit runs against clang, scaled up from 16 of the units."""
    with scratch_tree(tree, files):
        cold = check_seconds(*paths)
        memory = peak()
        warm = check_seconds(*paths)
        opened = workspace(paths)
        units = [name for name in opened.scope.targets() if name.endswith(UNIT_SUFFIXES)]
        edited = next((unit for unit in units if b"switch" in Path(unit).read_bytes()), units[0])
        Path(edited).write_bytes(Path(edited).read_bytes() + b"\n// edited\n")
        edit = check_seconds(edited)
        cores = opened.worker_count
        with ThreadPoolExecutor(cores) as pool:
            sample = units[:: max(1, len(units) // 16)]
            times = list(
                filter(None, pool.map(lambda unit: clang_seconds(clang, opened, unit), sample))
            )
    if not times:
        raise click.ClickException("clang could compile none of the sampled units")
    per_unit = sum(times) / len(times)
    whole = per_unit * len(units) / cores
    print(f"clang      {whole:8.2f} s  ({len(units)} units at {per_unit:.2f} s, on {cores} cores)")
    print(f"cold       {cold:8.2f} s  {whole / cold:.1f}x")
    print(f"unchanged  {warm:8.2f} s  {whole / warm:.1f}x")
    print(f"one edit   {edit:8.2f} s  {per_unit / edit:.1f}x one unit")
    print(f"largest process {memory:.0f} MiB")


@main.command()
@click.argument("tree", type=click.Path(exists=True, path_type=Path))
@click.argument("header")
@click.argument("member")
def change(tree: Path, header: str, member: str) -> None:
    """What it costs, with an empty cache, to add a member after MEMBER in HEADER."""

    def measure(label: str, *arguments: str) -> None:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        clock = check_seconds("--no-cache", *arguments)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{label:14} {clock:6.1f} s, {cpu:6.1f} CPU s, largest process {peak():.0f} MiB")

    with scratch_tree(tree, 0):
        git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        for step in ("init --quiet", "add --all", "commit --quiet --message=before"):
            subprocess.run([*git, "-c", "gc.auto=0", *step.split()], check=True)
        measure("no change", "--since=HEAD")
        text = Path(header).read_text()
        if f"{member}," not in text:
            raise click.ClickException(f"{header} has no `{member},`")
        Path(header).write_text(text.replace(f"{member},", f"{member}, ADDED_HERE,", 1))
        measure("a new member", "--since=HEAD")
        measure("the whole tree", "--no-guard")


@main.command()
@files_option
def scaling(files: int) -> None:
    """Cold runs on a generated tree, and on one with ten times the files."""
    seconds = []
    for count in (files, 10 * files):
        with scratch_tree(None, count):
            seconds.append(check_seconds())
        print(f"{count:7} files  {seconds[-1]:.2f} s")
    print(f"ten times the files costs {seconds[1] / seconds[0]:.1f} times the time")


@main.command()
@tree_option
@files_option
@paths_argument
def plain(tree: Path | None, files: int, paths: tuple[str, ...]) -> None:
    """Compares the report with one for which every declaration of every file is read."""
    reports = []
    with scratch_tree(tree, files):
        for is_plain in (False, True):
            opened = workspace(paths, Tuning(plain=is_plain, seconds_per_file=600))
            start = time.monotonic()
            analysis = analyse(opened, opened.scope.targets())
            view = View(opened.project, analysis)
            reports.append(json_report.render(view).splitlines())
            counts = f"{len(view.findings)} findings, {len(analysis.listed_verdicts())} sites"
            print(f"{'plain' if is_plain else 'fast'}: {counts}, {time.monotonic() - start:.1f} s")
    differences = list(difflib.unified_diff(*reports, "fast", "plain", lineterm=""))
    print(os.linesep.join(differences) or "identical")
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()

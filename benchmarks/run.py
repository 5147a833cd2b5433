"""Measures enumlint against clang, and checks that its short cuts change no answer.

The tree is copied first, so the one that you name is never changed. Needs Linux or macOS.
"""

import contextlib
import dataclasses
import difflib
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from generate import generate

from enumlint.analysis import analyse
from enumlint.project.tree import CACHE_FOLDER, UNIT_SUFFIXES
from enumlint.report import json_report
from enumlint.report.view import View
from enumlint.settings import Settings
from enumlint.workspace import Workspace, open_workspace

_tree = click.option(
    "--tree", type=click.Path(exists=True, path_type=Path), help="Else generate one."
)
_files = click.option("--files", default=1000, help="Size of the generated tree.")
_paths = click.argument("paths", nargs=-1)


@contextlib.contextmanager
def scratch_tree(tree: Path | None, files: int) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        if tree:
            ignored = shutil.ignore_patterns(".git", CACHE_FOLDER)
            shutil.copytree(tree, root, symlinks=True, ignore=ignored)
        else:
            generate(root, files)
        with contextlib.chdir(root):
            yield


def workspace(paths: Sequence[str]) -> Workspace:
    return open_workspace(Path.cwd(), Settings(no_cache=True), paths or ["."], {}, lambda *_: None)


def check_seconds(*paths: str) -> float:
    start = time.monotonic()
    command = [sys.executable, "-m", "enumlint", "check", "--format=json", *paths]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        raise click.ClickException(done.stderr)
    return time.monotonic() - start


def clang_seconds(clang: str, opened: Workspace, unit: str) -> float | None:
    """With the include paths that enumlint infers. None if a header is missing."""
    project = opened.project
    folders = {
        found.removesuffix(header[1:-1]) or ".": None
        for includes in project.closure(unit, project.flags_for(unit)).values()
        for header, found in includes.items()
        if found and found.endswith(header[1:-1])
    }
    flags = [
        "-fsyntax-only",
        "-Wswitch-enum",
        "-ferror-limit=0",
        *(f"-I{each}" for each in folders),
    ]
    start = time.monotonic()
    done = subprocess.run([clang, *flags, f"./{unit}"], capture_output=True)
    return None if b"fatal error" in done.stderr else time.monotonic() - start


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@_tree
@_files
@_paths
@click.option("--clang", default="clang", help="The compiler to compare with.")
def speed(tree: Path | None, files: int, paths: tuple[str, ...], clang: str) -> None:
    """Cold, unchanged and one-edit runs against clang, scaled up from 16 of the units."""
    if not shutil.which(clang):
        raise click.ClickException(f"{clang} is not installed; name a compiler with --clang")
    with scratch_tree(tree, files):
        cold = check_seconds(*paths)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        warm = check_seconds(*paths)
        opened = workspace(paths)
        units = [name for name in opened.targets() if name.endswith(UNIT_SUFFIXES)]
        edited = next((unit for unit in units if b"switch" in Path(unit).read_bytes()), units[0])
        Path(edited).write_bytes(Path(edited).read_bytes() + b"\n// edited\n")
        edit = check_seconds(edited)
        cores = opened.resources.workers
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
    print(f"cold       {cold:8.2f} s  {whole / cold:.0f}x")
    print(f"unchanged  {warm:8.2f} s  {whole / warm:.0f}x")
    print(f"one edit   {edit:8.2f} s  {per_unit / edit:.1f}x one unit")
    print(f"largest process {peak / 2 ** (20 if sys.platform == 'darwin' else 10):.0f} MiB")


@main.command()
@_files
def scaling(files: int) -> None:
    """Cold runs on a generated tree, and on one with ten times the files."""
    seconds = []
    for count in (files, 10 * files):
        with scratch_tree(None, count):
            seconds.append(check_seconds())
        print(f"{count:7} files  {seconds[-1]:.2f} s")
    print(f"ten times the files costs {seconds[1] / seconds[0]:.1f} times the time")


@main.command()
@_tree
@_files
@_paths
def plain(tree: Path | None, files: int, paths: tuple[str, ...]) -> None:
    """Compares the report with one for which every declaration of every file is read."""
    reports = []
    with scratch_tree(tree, files):
        for is_plain in (False, True):
            opened = workspace(paths)
            resources = dataclasses.replace(opened.resources, plain=is_plain, seconds_per_file=600)
            start = time.monotonic()
            analysis = analyse(dataclasses.replace(opened, resources=resources), opened.targets())
            view = View(
                opened.project.tree, analysis.findings(), analysis.verdicts, analysis.inactive
            )
            reports.append(json_report.render(view).splitlines())
            counts = f"{len(view.findings)} findings, {len(view.verdicts)} sites"
            print(f"{'plain' if is_plain else 'fast'}: {counts}, {time.monotonic() - start:.1f} s")
    differences = list(difflib.unified_diff(*reports, "fast", "plain", lineterm=""))
    print(os.linesep.join(differences) or "identical")
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()

"""Measures enumlint's answers on a tree: against clang's, and against the tree's own entries."""

import os
import random
import re
from collections import Counter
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
from enumlint.check.context import ProjectContext
from enumlint.fix.plan import plan_fixes
from enumlint.model.findings import Verdict
from enumlint.model.names import echo_share
from enumlint.model.sites import Entry, Site
from enumlint.project.tree import UNIT_SUFFIXES
from enumlint.rules.judge import gap_finding
from enumlint.syntax.lexer import decode, encode, lex
from enumlint.syntax.source import Source
from enumlint.workspace.workspace import Workspace

_WARNING = re.compile(
    r"^(.+?):(\d+):\d+: warning: (?:(\d+) )?enumeration values? (.*) \[-Wswitch(?:-enum)?\]", re.M
)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@tree_option
@files_option
@paths_argument
@clang_option
@click.option("--units", "count", default=40, help="How many units with a switch to compile.")
def switches(tree: Path | None, files: int, paths: tuple[str, ...], clang: str, count: int) -> None:
    """Every switch that -Wswitch-enum reports must be a site with the same gaps."""
    with scratch_tree(tree, files):
        opened = workspace(paths)
        verdicts = analyse(opened, opened.scope.candidates()).verdicts
        units = [
            name
            for name in opened.scope.targets()
            if name.endswith(UNIT_SUFFIXES) and b"switch" in Path(name).read_bytes()
        ]
        with ThreadPoolExecutor(opened.worker_count) as pool:
            sample = units[:: max(1, len(units) // count)]
            outputs = [
                out for out in pool.map(lambda u: run_clang(clang, opened, u), sample) if out
            ]
    sites = {
        (v.site.location.path, v.site.location.line): v for v in verdicts if v.site.kind == "switch"
    }
    warnings = {
        (os.path.normpath(path), int(line)): (total, re.findall(r"'(\w+)'", names))
        for path, line, total, names in _WARNING.findall("".join(outputs))
        if not os.path.isabs(path)
    }
    agreeing = 0
    for place, (total, names) in sorted(warnings.items()):
        if place in sites and _agrees(opened, sites[place], int(total or len(names)), names):
            agreeing += 1
        else:
            print("differs:", *place, total, names, place in sites and sites[place].gaps[:4])
    print(f"{agreeing} of {len(warnings)} switches agree, from {len(outputs)} units")


def _agrees(opened: Workspace, verdict: Verdict, total: int, names: list[str]) -> bool:
    """Clang gives the number of unhandled values and three of their names."""
    checklist = ProjectContext(opened).policy.checklist(verdict.site.enum)
    if checklist is None:
        return False
    listed = {key for entry in verdict.site.entries for key in checklist.keys_of(entry)}
    usable = {
        checklist.key(name) for name, each in checklist.by_name.items() if not each.is_unusable
    }
    unlisted = usable - listed
    return len(unlisted) == total and {checklist.key(name) for name in names} <= unlisted


@main.command()
@tree_option
@files_option
@paths_argument
def fixes(tree: Path | None, files: int, paths: tuple[str, ...]) -> None:
    """Cuts one entry from each whole name switch, name table and binding, and fixes it."""
    outcomes: Counter[str] = Counter()
    chance = random.Random(0)
    with scratch_tree(tree, files):
        opened = workspace(paths)
        for verdict in analyse(opened, opened.scope.targets()).verdicts:
            if entries := _cuttable(verdict):
                entry = chance.choice(entries)
                outcome, detail = _cut_and_fix(opened, verdict.site, entry)
                outcomes[outcome] += 1
                if outcome != "same":
                    print(f"{outcome}: {entry.location.path}:{entry.location.line} {detail}")
    print(dict(outcomes))


def _cuttable(verdict: Verdict) -> list[Entry]:
    site = verdict.site
    if verdict.status != "complete" or site.kind not in ("switch", "table", "binding"):
        return []
    pairs = [(entry.name, entry.text) for entry in site.entries if entry.name]
    if not 3 <= len(pairs) <= 1000 or (site.kind != "binding" and echo_share(pairs) < 0.8):
        return []
    spans, values = Counter(e.span for e in site.entries), Counter(e.value for e in site.entries)
    return [
        entry
        for entry in site.entries
        if entry.span
        and spans[entry.span] == values[entry.value] == 1
        and entry.name in verdict.handled
    ]


def _cut_and_fix(opened: Workspace, site: Site, entry: Entry) -> tuple[str, str]:
    assert entry.span
    path, (start, end) = site.location.path, entry.span
    original = opened.project.tree.read(path)
    text = decode(original)
    if comma := site.kind == "table" and re.match(r"\s*,", text[end:]):
        end += comma.end()
    with opened.trying({path: encode(text[:start] + text[end:])}):
        gaps = [
            gap_finding(verdict.site, verdict.gaps, "")
            for verdict in analyse(opened, [path]).verdicts
            if verdict.gaps and verdict.site.location == site.location
        ]
        plan = plan_fixes(opened, gaps)
    if not plan.files:
        return "left", plan.left[0][2] if plan.left else "no gap was seen"
    before, after = _tokens(original), _tokens(plan.files[0].content())
    if site.kind == "binding" and not after - before and before - after:
        return "same but for its docstring", ""
    return ("same", "") if before == after else ("different", f"{before - after} {after - before}")


def _tokens(data: bytes) -> Counter[str]:
    """In any order, and commas aside: the last row of a table may or may not have one."""
    return Counter(
        token.text for token in lex(Source.from_bytes("", data).code) if token.text != ","
    )


if __name__ == "__main__":
    main()

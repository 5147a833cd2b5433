"""Scores enumlint against the labelled tables.

ENUMLINT_CLONES is a pattern for the repositories' git directories, such as
`/clones/{owner}/{name}/.git`.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import click
from checkouts import Row, by_commit, checkout, rows, work_tree

from enumlint.guard.run import run_check
from enumlint.model.findings import Finding
from enumlint.model.settings import Settings
from enumlint.rules import judge
from enumlint.rules.intent import CLASSES, EXCUSES, ON_A_CHANGE
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.workspace import Workspace

_REAL = ("act", "missed", "bug")
_NOISE = ("dismiss", "wrong", "intentional")
_NEAR = 3  # lines
_NEAR_A_COPY = 12  # some rows give the line of a member, or of an attribute above the copy

only_option = click.option("--only", default="", help="Part of a repository's name.")


@click.group(help=__doc__)
def main() -> None:
    pass


@contextmanager
def _opened(tree: Path, *paths: str) -> Iterator[Workspace]:
    wanted = [str(tree / path) for path in paths or ["."]]
    with closing(open_workspace(tree, Settings(), wanted)) as workspace:
        yield workspace


def _labelled_trees(
    tables: tuple[str, ...], only: str
) -> Iterator[tuple[str, Workspace, list[Row]]]:
    table = (row for name in tables for row in rows(name) if only in row["repo"])
    for (repo, commit), group in by_commit(table).items():
        with _opened(checkout(repo, commit)) as workspace:
            yield repo, workspace, group


def _label(finding: Finding, group: list[Row]) -> str:
    near = [
        (abs(finding.location.line - int(row["line"])), row["label"])
        for row in group
        if row["file"] == finding.location.path and row.get("rule", finding.rule) == finding.rule
    ]
    reach = _NEAR_A_COPY if finding.rule == "copy-mismatch" else _NEAR
    distance, label = min(near, default=(reach + 1, ""))
    return label if distance <= reach else "unlabelled"


@main.command()
@click.argument("tables", nargs=-1, required=True)
@only_option
def precision(tables: tuple[str, ...], only: str) -> None:
    """The labels of what a whole tree gets. TABLES: findings, second, third, copies, labels."""
    seen, total = Counter[str](), Counter[str]()
    for repo, workspace, group in _labelled_trees(tables, only):
        total.update(row["label"] for row in group)
        for finding in run_check(workspace).findings():
            seen[label := _label(finding, group)] += 1
            if label not in _REAL:
                print(
                    label,
                    repo,
                    f"{finding.location.path}:{finding.location.line}",
                    finding.rule,
                    finding.message,
                )
    real, noise = (sum(seen[label] for label in labels) for labels in (_REAL, _NOISE))
    print(f"{real} of {real + noise} are worth acting on")
    print(", ".join(f"{label}: {seen[label]} of {total[label]}" for label in sorted(total | seen)))


@main.command("evidence")
@click.argument("tables", nargs=-1, required=True)
@only_option
def each_piece(tables: tuple[str, ...], only: str) -> None:
    """The findings that each class brings (+) and each excuse takes away (-), by their labels."""
    effects: dict[str, list[str]] = {name: [] for name, *_ in (*CLASSES, *ON_A_CHANGE, *EXCUSES)}
    for repo, workspace, group in _labelled_trees(tables, only):
        analysis = run_check(workspace)
        with_all = {(each.location, each.rule): each for each in analysis.findings()}
        held = {name for verdict in analysis.verdicts for name in verdict.evidence}
        for piece in effects.keys() & held:
            with patch.multiple(
                judge,
                CLASSES=[each for each in CLASSES if each[0] != piece],
                ON_A_CHANGE=[each for each in ON_A_CHANGE if each[0] != piece],
                EXCUSES=[each for each in EXCUSES if each[0] != piece],
            ):
                without = {
                    (each.location, each.rule): each for each in run_check(workspace).findings()
                }
            changes = Counter(
                ("+" if key in with_all else "-", _label((with_all | without)[key], group))
                for key in with_all.keys() ^ without.keys()
            )
            if changes:
                counts = " ".join(
                    f"{sign}{count} {label}" for (sign, label), count in sorted(changes.items())
                )
                effects[piece].append(f"{repo.partition('/')[2]} {counts}")
    for piece, own in effects.items():
        print(f"{piece}: {'; '.join(own) or 'no effect'}")


def _is_the_bug(finding: Finding, row: Row, names: list[str]) -> bool:
    is_near = abs(finding.location.line - int(row["site_line"])) <= _NEAR
    return Path(finding.location.path).stem == Path(row["file"]).stem and (
        not set(names).isdisjoint(finding.enumerators)
        or (is_near and finding.rule == "array-mismatch")
    )


def _count_found(results: Iterator[tuple[Row, bool]]) -> None:
    outcomes = Counter[bool]()
    for row, is_found in results:
        outcomes[is_found] += 1
        if not is_found:
            print("missed", row["repo"], row["file"], row["enumerators"])
    print(f"{outcomes[True]} of {outcomes.total()} found")


@main.command()
@click.argument("table", default="fixes")
def bugs(table: str) -> None:
    """Checks the commit before each real fix."""

    def is_found(row: Row) -> bool:
        with _opened(checkout(row["repo"], row["parent_commit"]), row["file"]) as workspace:
            found = run_check(workspace).findings()
        return any(_is_the_bug(each, row, row["enumerators"].split(",")) for each in found)

    _count_found((row, is_found(row)) for row in rows(table))


@main.command()
def since() -> None:
    """Compares the commit that broke each site with its parent."""

    def is_found(row: Row) -> bool:
        tree, settings = work_tree(row["repo"], row["broken_by"]), Settings(since="HEAD^")
        with closing(open_workspace(tree, settings, [str(tree)])) as workspace:
            found = run_check(workspace, needs_every_site=False).findings()
        return any(_is_the_bug(each, row, [row["broken_enumerator"]]) for each in found)

    _count_found((row, is_found(row)) for row in rows("fixes") if row["broken_by"])


if __name__ == "__main__":
    main()

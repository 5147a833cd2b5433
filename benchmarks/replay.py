"""Replays real commits that added members, and asks whether maintainers did what enumlint says.

ENUMLINT_CLONES is a pattern for the repositories' git directories, such as
`/clones/{owner}/{name}/.git`.
"""

import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
from checkouts import Row, rows, work_tree

from enumlint.guard import new_findings
from enumlint.guard.run import run_check
from enumlint.model.findings import Finding, Suggestion
from enumlint.model.locations import Location
from enumlint.model.settings import Settings
from enumlint.syntax.lexer import split_words, strip_comments
from enumlint.workspace.opening import open_workspace

_CUTS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_FOLLOWED_AT_LEAST = 0.9
_FOLLOWED = ("same-commit", "later")
_ENUM = re.compile(r"\benum\b[^;{}()=]*\{([^{}]*)\}\s*\w*")
_HAD = re.compile(r"\(it had (\d+) of the (\d+) older members\)")

only_option = click.option("--only", default="", help="Part of a repository's name.")


class Commit(NamedTuple):
    repo: str
    parent: str
    commit: str
    enum_file: str
    enum: str  # words that tell it from the others in its file
    added: str


class Named(NamedTuple):
    """A place that enumlint named, and what became of it."""

    repo: str
    outcome: str
    is_in_table: bool
    cut: float = 1  # the highest at which it is still reported


class Replay:
    """The parent of a commit, with only the enum's own lines taken from the commit."""

    def __init__(self, commit: Commit, places: list[Row]) -> None:
        self.commit, self.places = commit, places
        self.added = set(commit.added.split(","))
        self.tree = work_tree(commit.repo, commit.parent)
        before, after = (self._git("show", f"{each}:{commit.enum_file}") for each in commit[1:3])
        start, end = _body(before, set(commit.enum.split(",")))
        body = after[slice(*_body(after, {*commit.enum.split(","), *self.added}))]
        (self.tree / commit.enum_file).write_bytes(
            (before[:start] + body + before[end:]).encode("latin-1")
        )
        self._first_line = before.count("\n", 0, start) + 1
        self._shift = body.count("\n") - before.count("\n", start, end)

    def _git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.tree).decode("latin-1")

    def named(self, items: Iterable[Finding | Suggestion]) -> dict[object, Named]:
        found = {}
        for item in (each for each in items if not self.added.isdisjoint(each.enumerators)):
            row, had = self._row_at(item.location), _HAD.search(item.message)
            outcome = row["outcome"] if row else self._outcome_in(item.location.path)
            key = (row["file"], row["line"]) if row else item.location
            cut = int(had[1]) / int(had[2]) if had else 1
            found[key] = Named(self.commit.repo, outcome, bool(row), cut)
        return found

    def _row_at(self, place: Location) -> Row | None:
        is_shifted = place.path == self.commit.enum_file and place.line > self._first_line
        line = place.line - self._shift * is_shifted
        near = [
            row
            for row in self.places
            if row["file"] == place.path and int(row["line"]) - 2 <= line <= int(row["end"])
        ]
        return min(near, key=lambda row: abs(line - int(row["line"])), default=None)

    def _outcome_in(self, path: str) -> str:
        """For a place that the table lacks: whether the commit wrote a new name's last word."""
        diff = self._git("diff", "-U0", self.commit.parent, self.commit.commit, "--", path)
        written = "\n".join(line for line in diff.lower().splitlines() if line.startswith("+"))
        last_words = (name.split("_")[-1].lstrip("k").lower() for name in self.added)
        return "same-commit" if any(word in written for word in last_words) else "never"


def _body(text: str, words: set[str]) -> tuple[int, int]:
    enums = _ENUM.finditer(strip_comments(text))
    return max(enums, key=lambda each: len(words.intersection(split_words(each[0])))).span(1)


def _commits(only: str) -> dict[Commit, list[Row]]:
    groups = defaultdict(list)
    for row in (row for row in rows("replay") if only in row["repo"]):
        groups[Commit(*(row[field] for field in Commit._fields))].append(row)
    return groups


def _check(tree: Path, since: str) -> tuple[list[Finding], list[Suggestion]]:
    with closing(open_workspace(tree, Settings(since=since), [str(tree)])) as workspace:
        analysis = run_check(workspace, needs_every_site=False)
    return analysis.findings(), [each for each in analysis.suggestions if each.kind == "place"]


def _followed(named: Iterable[Named]) -> tuple[int, int]:
    known = [each for each in named if each.outcome != "unknown"]
    return sum(each.outcome in _FOLLOWED for each in known), len(known)


def _reached(named: Iterable[Named]) -> int:
    return sum(each.is_in_table and each.outcome in _FOLLOWED for each in named)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(1, whole):.0%})"


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@only_option
def typed(only: str) -> None:
    """The moment when the member is typed, and how well each cut for "nearly all" does there."""
    findings, suggestions, candidates, total = list[Named](), list[Named](), list[Named](), 0
    for commit, places in _commits(only).items():
        replay = Replay(commit, places)
        total += sum(row["outcome"] in _FOLLOWED for row in places)
        found, suggested = map(replay.named, _check(replay.tree, "HEAD"))
        findings += found.values()
        suggestions += (each for key, each in suggested.items() if key not in found)
        with patch.object(new_findings, "GUARDED_SHARE", min(_CUTS)):
            loose = replay.named(_check(replay.tree, "HEAD")[0])
        with patch.object(new_findings, "GUARDED_SHARE", 2):
            candidates += (loose | _at_any_cut(replay)).values()
    print(f"findings followed: {_share(*_followed(findings))}")
    print(f"places found: {_share(_reached(findings), total)}")
    print(f"suggestions followed: {_share(*_followed(suggestions))}")
    print(f"places found or suggested: {_share(_reached([*findings, *suggestions]), total)}")
    held_out = list(_leaving_one_out(candidates))
    print(f"leaving one project out, findings followed: {_share(*_followed(held_out))}")
    print(f"leaving one project out, places found: {_share(_reached(held_out), total)}")


def _at_any_cut(replay: Replay) -> dict[object, Named]:
    named = replay.named(_check(replay.tree, "HEAD")[0])
    return {key: each._replace(cut=1) for key, each in named.items()}


def _leaving_one_out(candidates: list[Named]) -> Iterator[Named]:
    """Each project's findings under the cut that the other projects choose."""
    for repo in dict.fromkeys(each.repo for each in candidates):
        cut = _best_cut([each for each in candidates if each.repo != repo])
        print(f"without {repo}, the cut is {cut}")
        yield from (each for each in candidates if each.repo == repo and each.cut >= cut)


def _best_cut(candidates: list[Named]) -> float:
    """The lowest at which enough findings are followed; failing that, the one with the most."""

    def precision(cut: float) -> float:
        followed, known = _followed(each for each in candidates if each.cut >= cut)
        return min(_FOLLOWED_AT_LEAST, followed / max(1, known))

    return max(_CUTS, key=precision)


@main.command()
@only_option
def finished(only: str) -> None:
    """Each commit as its author finished it, which is what CI sees."""
    by_commit = defaultdict(list)
    for commit, places in _commits(only).items():
        by_commit[commit.repo, commit.parent, commit.commit] += places
    labels = {
        (row["commit"], row["file"], int(row["line"])): row["label"] for row in rows("finished")
    }
    outcomes, labelled, failed = Counter[str](), Counter[str](), 0
    for (repo, parent, commit), places in by_commit.items():
        findings, _ = _check(work_tree(repo, commit), parent)
        failed += bool(findings)
        for finding in findings:
            path, line = finding.location.path, finding.location.line
            outcomes[outcome := _what_became_of(finding, places)] += 1
            labelled[label := labels.get((commit, path, line), "unlabelled")] += 1
            print(outcome, label, repo, commit[:9], f"{path}:{line}", finding.message)
    print(f"commits with a finding: {_share(failed, len(by_commit))}")
    for title, counts in (("what became of them", outcomes), ("labels", labelled)):
        print(f"{title}: {', '.join(f'{count} {name}' for name, count in counts.items())}")


def _what_became_of(finding: Finding, places: list[Row]) -> str:
    """The commit has moved the lines, so the nearest place that it left as it was is taken."""
    left = [
        row
        for row in places
        if row["file"] == finding.location.path and row["outcome"] != "same-commit"
        if not set(row["added"].split(",")).isdisjoint(finding.enumerators)
    ]
    row = min(left, key=lambda row: abs(int(row["line"]) - finding.location.line), default=None)
    return row["outcome"] if row else "not in the table"


if __name__ == "__main__":
    main()

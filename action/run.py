"""The GitHub action: finds the base of the change, checks against it, and writes the summary."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from enumlint.cli.configuration import load
from enumlint.model.errors import InputError
from enumlint.model.names import counted
from enumlint.report.view import printable

_CHECK = (sys.executable, "-I", "-m", "enumlint", "check")
_DEEPENINGS = ("--deepen=1", "--deepen=16", "--deepen=128", "--deepen=1024", "--unshallow")
_MOST_LISTED = 300  # GitHub drops a summary of over 1 MiB
_LONGEST_LINE = 1000


def git(*arguments: str) -> str | None:
    """None if it fails."""
    done = subprocess.run(["git", *arguments], capture_output=True, text=True, errors="replace")
    return None if done.returncode else done.stdout.strip()


def commit_of(ref: str) -> str | None:
    return git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def is_shallow() -> bool:
    return git("rev-parse", "--is-shallow-repository") == "true"


def fetch(options: list[str], *refs: str) -> bool:
    command = ["fetch", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", *refs]
    return git(*command) is not None


def base_with(ref: str) -> str | None:
    """The commit at which HEAD left `ref`. It fetches the history between them."""
    commit = commit_of(ref)
    if not commit and fetch(["--depth=1"] if is_shallow() else [], ref.removeprefix("origin/")):
        commit = commit_of("FETCH_HEAD")
    for option in _DEEPENINGS:
        if git("merge-base", "--", commit or ref, "HEAD") or not is_shallow():
            break
        # A name such as HEAD~2 cannot be fetched, and appears as the history deepens.
        fetch([option], *filter(None, [commit, commit_of("HEAD")]))
    return git("merge-base", "--", commit or ref, "HEAD")


def possible_bases(name: str, event: dict[str, Any]) -> list[str]:
    """The best comes first."""
    if request := event.get("pull_request"):
        # GitHub's test merge may rest on a newer base than the event names.
        headers = (git("cat-file", "commit", "HEAD") or "").partition("\n\n")[0].splitlines()
        parents = [line.split()[1] for line in headers if line.startswith("parent ")]
        return parents[:1] if parents[1:] == [request["head"]["sha"]] else [request["base"]["sha"]]
    if name == "merge_group":
        return [event["merge_group"]["base_sha"]]
    if name != "push":
        return []
    default = event["repository"]["default_branch"]
    before = [event["before"]] if event["before"].strip("0") else []
    parent_branch = [] if event["ref"] == f"refs/heads/{default}" else [f"origin/{default}"]
    # After a rebase, the old tip lacks other people's commits, and they would count as the change.
    return parent_branch + before if event.get("forced") else before + parent_branch


def chosen_base(configured: str | None) -> str | None:
    """None where the event has no earlier state, as for the first push to a repository."""
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    name, given = os.environ["GITHUB_EVENT_NAME"], os.environ.get("INPUT_SINCE")
    refs = [given] if given else possible_bases(name, event) or list(filter(None, [configured]))
    base = next(filter(None, map(base_with, refs)), None)
    if refs and not base and (given or name != "push"):
        raise ValueError(
            f"cannot find where this change left {refs[0]}. Check the name, "
            "or give actions/checkout `fetch-depth: 0`"
        )
    return base


def summary_of(report: dict[str, Any], closing_lines: list[str]) -> str:
    """Text from the tree goes into indented code blocks, where nothing is markup."""
    lines = ["## enumlint", "", *(f"    {each}" for each in closing_lines[-_MOST_LISTED:])]
    for noun in ("finding", "suggestion"):
        if items := report.get(f"{noun}s"):
            lines += "", f"### {counted(len(items), noun)}", ""
            texts = (f"{each['path']}:{each['line']}: {each['message']}" for each in items)
            lines += [f"    {printable(text)[:_LONGEST_LINE]}" for text in texts][:_MOST_LISTED]
            if items[_MOST_LISTED:]:
                lines.append(f"    and {len(items) - _MOST_LISTED} more")
    return "\n".join(lines) + "\n"


def check(arguments: list[str], *more: str) -> tuple[int, str, list[str]]:
    """Its exit code, its report and its closing lines. The cache answers all but the first run."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report")
        done = subprocess.run(
            [*_CHECK, *arguments, *more, f"--output={report}"], capture_output=True
        )
        text = report.read_text("utf-8") if report.exists() else ""
    return done.returncode, text, done.stderr.decode(errors="replace").splitlines()


def main() -> int:
    try:
        arguments, (_, settings) = shlex.split(os.environ.get("INPUT_ARGS", "")), load({})
        given = {each.partition("=")[0] for each in arguments}
        is_decided = given & {"--baseline", "--since"} or (
            settings.baseline and not os.environ.get("INPUT_SINCE")
        )
        base = None if is_decided else chosen_base(settings.since)
    except (ValueError, InputError) as error:
        print(f"::error::enumlint: {printable(str(error))}")
        return 2
    if base:
        arguments.insert(0, f"--since={base}")
    elif not is_decided:
        print("::notice::enumlint has no earlier commit to compare with, so it checks everything")
    exit_code, annotations, closing_lines = check(arguments, "--format=github")
    sys.stdout.flush()
    sys.stdout.buffer.write(annotations.encode())
    print(*closing_lines, sep="\n", file=sys.stderr)
    _, report, _ = check(arguments, "--format=json", "--no-sites")
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        summary.write(summary_of(json.loads(report or "{}"), closing_lines))
    if settings.output or "--output" in given:  # the user's own report, in their own format
        exit_code = max(
            exit_code, subprocess.run([*_CHECK, *arguments], capture_output=True).returncode
        )
    return exit_code


if __name__ == "__main__":
    sys.exit(main())

"""The options of `check`, `coverage` and `explain`, in the groups that `--help` shows."""

from collections.abc import Collection
from typing import Any, get_args

import click

from enumlint.model.settings import CoverageFormat, Format

ACTIONS = ("fix", "diff", "update-baseline", "prune-baseline", "add-ignores")


def flag(name: str, text: str) -> click.Option:
    """It is None when it is not given, so that the configuration applies."""
    return click.Option([name], is_flag=True, default=None, help=text)


def option(names: str, metavar: str, text: str, **more: Any) -> click.Option:
    kind = click.Path() if metavar in ("FILE", "DIR") else None
    return click.Option(names.split(), metavar=metavar, help=text, **{"type": kind, **more})


def format_option(formats: Collection[str]) -> click.Option:
    return option("--format", "FORMAT", f"One of {', '.join(formats)}.", type=click.Choice(formats))


CHECK = {
    "What to compare with (by default, HEAD)": [
        option("--since", "REF", "Report only what is new since a git commit or branch."),
        option("--baseline", "FILE", "Report only what is new since this file was written."),
        flag("--no-guard", "Do not compare uncommitted changes with HEAD."),
    ],
    "What to report": [
        flag("--strict", "Report every gap, even one that looks deliberate."),
        option("--select", "RULES", "Report only these rules, as in 'missing-*'.", multiple=True),
        option("--ignore", "RULES", "Do not report these rules.", multiple=True),
        flag("--no-suggestions", "Do not suggest places for new members."),
    ],
    "What to do about findings (choose one)": [
        flag("--fix", "Write the missing entries that follow a pattern."),
        flag("--diff", "Print what --fix would write, and change nothing."),
        flag("--add-ignores", "Accept each finding with a comment in the code."),
        flag("--update-baseline", "Accept every finding in the baseline file."),
        flag("--prune-baseline", "Remove mended findings from the baseline file."),
    ],
    "Which files are read": [
        flag("--dependents", "Also check other files that list the enums in PATHS."),
        flag("--tracked-only", "Skip files that git does not track."),
        option("--stdin-filename", "FILE", "Read this file from standard input."),
    ],
    "Output": [
        format_option(get_args(Format)),
        flag("--no-sites", "Leave the list of sites out of JSON, which is faster."),
        flag("--exit-zero", "Exit with 0 even if there are findings."),
    ],
}
COVERAGE = {
    "What to show": [
        option("--like", "OTHER", "List the lines that have the member OTHER and lack NAME."),
        option("--baseline", "FILE", "Mark the gaps that this baseline file accepts."),
    ],
    "Output": [format_option(get_args(CoverageFormat))],
}
EXPLAIN = {
    "How to judge the line": [
        flag("--strict", "As `check --strict` does."),
        option("--since", "REF", "Against a git commit or branch."),
        option("--baseline", "FILE", "Against this baseline file."),
    ],
}
_SHARED = {
    "How your code is compiled": [
        option("-p --build-dir", "DIR", "The folder of compile_commands.json."),
        option("-I --include-dir", "DIR", "Look for headers here too.", multiple=True),
        option("-D --define", "NAME[=VALUE]", "Define a macro.", multiple=True),
        option("-U --undefine", "NAME", "Keep a macro undefined.", multiple=True),
        flag("--single-config", "Read only the #if branches that these flags choose."),
        option("--std", "STANDARD", "The language standard, such as c++17."),
        option("--extra-arg", "FLAG", "Any other compiler flag.", multiple=True),
    ],
    "Which files are read": [
        option("--exclude", "PATTERN", "Skip paths, written as in .gitignore.", multiple=True),
    ],
    "Output": [
        option("--output", "FILE", "Write the report to a file.", type=click.Path(dir_okay=False)),
        flag("--absolute-paths", "Print absolute paths."),
        flag("--verbose", "Say which files are parsed, parsed again or skipped."),
    ],
    "Running": [
        option("-j --jobs", "N", "Processes; by default, one per core.", type=click.IntRange(1)),
        flag("--no-cache", "Neither read nor write the cache."),
    ],
}


class GroupedCommand(click.Command):
    """It has the shared options, after its own `groups`."""

    def __init__(self, *arguments: Any, groups: dict[str, list[click.Option]], **more: Any) -> None:
        super().__init__(*arguments, **more)
        titles = dict.fromkeys([*groups, *_SHARED])
        self._groups = {each: groups.get(each, []) + _SHARED.get(each, []) for each in titles}
        self.params += (each for group in self._groups.values() for each in group)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self._groups.items():
            with formatter.section(title):
                formatter.write_dl([row for each in options if (row := each.get_help_record(ctx))])

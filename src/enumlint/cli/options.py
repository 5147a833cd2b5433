"""The options that `check`, `coverage` and `explain` share, and the groups in `--help`."""

from collections.abc import Collection
from typing import Any

import click

ACTIONS = ("fix", "diff", "update-baseline", "prune-baseline", "add-ignores")


def flag(name: str, text: str) -> click.Option:
    """It is None when it is not given, so that the configuration applies."""
    return click.Option([name], is_flag=True, default=None, help=text)


def option(names: str, metavar: str, text: str, **more: Any) -> click.Option:
    kind = click.Path() if metavar in ("FILE", "DIR") else None
    return click.Option(names.split(), metavar=metavar, help=text, **{"type": kind, **more})


def format_option(formats: Collection[str]) -> click.Option:
    return option("--format", "FORMAT", f"One of {', '.join(formats)}.", type=click.Choice(formats))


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

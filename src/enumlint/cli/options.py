"""The options that `check`, `coverage` and `explain` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_SHARED = (
    click.option("-p", "--build-dir", type=click.Path(), help="Folder of compile_commands.json."),
    click.option(
        "-I", "--include-dir", type=click.Path(), multiple=True, help="Add an include path."
    ),
    click.option("-D", "--define", metavar="NAME[=VALUE]", multiple=True, help="Define a macro."),
    click.option("-U", "--undefine", metavar="NAME", multiple=True, help="Keep a macro undefined."),
    click.option(
        "--single-config",
        is_flag=True,
        default=None,
        help="Take only the #if branches that the flags give.",
    ),
    click.option("--std", metavar="STANDARD", help="Language standard, such as c++17."),
    click.option("--extra-arg", metavar="FLAG", multiple=True, help="Another compiler flag."),
    click.option(
        "--exclude", metavar="PATTERN", multiple=True, help="Skip paths, as .gitignore does."
    ),
    click.option("--output", type=click.Path(dir_okay=False), help="Write the report to a file."),
    click.option("--absolute-paths", is_flag=True, default=None, help="Print absolute paths."),
    click.option(
        "-j", "--jobs", type=click.IntRange(1), help="Workers; one for each usable core by default."
    ),
    click.option(
        "--verbose", is_flag=True, default=None, help="Say what is parsed, retried and skipped."
    ),
    click.option(
        "--no-cache", is_flag=True, default=None, help="Neither read nor write the cache."
    ),
)


def shared_options(command: Command) -> Command:
    for option in reversed(_SHARED):
        command = option(command)
    return command

"""`enumlint coverage`"""

import os
from typing import Any

import click
from msgspec.structs import replace

from enumlint.cli import configuration, terminal
from enumlint.cli.options import GroupedCommand, format_option, option
from enumlint.model.errors import InputError
from enumlint.model.names import counted
from enumlint.project.tree import Tree
from enumlint.report.coverage import html_page, text
from enumlint.report.coverage.gathering import Coverage, gather
from enumlint.report.coverage.like import like_as_text, places_like
from enumlint.report.coverage.members import named, required
from enumlint.report.json_report import like_as_json, render_coverage

_FORMATS = {"text": text.render, "json": render_coverage, "html": html_page.render}
_LIKE_FORMATS = {"text": like_as_text, "json": like_as_json}
_GROUPS = {
    "What to show": [
        option("--like", "OTHER", "List the lines that have the member OTHER and lack NAME."),
        option("--baseline", "FILE", "Mark the gaps that this baseline file accepts."),
    ],
    "Output": [format_option(_FORMATS)],
}


@click.command(cls=GroupedCommand, groups=_GROUPS)
@click.argument("names", metavar="[NAME | PATH]...", nargs=-1)
def coverage(names: tuple[str, ...], **options: Any) -> None:
    """Show which sites handle which members.

    A NAME is an enum or one of its members. A PATH lists the enums that are declared or listed
    there. With neither, it prints one screen of the enums that most need a look.
    """
    old, form = options.pop("like"), options.pop("format") or "text"
    if old is not None and len(names) != 1:
        raise InputError("--like needs one NAME, as in `enumlint coverage NEW --like OLD`")
    if old is not None and form not in _LIKE_FORMATS:
        raise InputError("--like writes text or json")
    root, settings = configuration.load(options)
    settings = replace(settings, strict=False, since=None, no_guard=True, dependents=False)
    if settings.baseline and not options["baseline"] and not os.path.exists(settings.baseline):
        settings = replace(settings, baseline=None)  # it is configured, and not yet written
    output = options["output"]  # the configured one is where `check` writes
    with terminal.workspace_for(root, settings, [str(root)]) as workspace:
        gathered = gather(workspace)
        view = terminal.plain_view(workspace, output)
        if old is not None:
            places = places_like(workspace, gathered, names[0], old)
            terminal.write_report(_LIKE_FORMATS[form](places, view), output)
            terminal.say(f"{counted(len(places), 'line')} with {old} and without {names[0]}")
        else:
            chosen = _narrowed(gathered, names, workspace.project.tree)
            terminal.write_report(_FORMATS[form](chosen, view), output)
    if count := len(gathered.unchecked):
        terminal.say(f"{counted(count, 'site')} not checked; --format html or json says why")


def _narrowed(gathered: Coverage, names: tuple[str, ...], tree: Tree) -> Coverage:
    """A name that is both an enum's and a folder's means the enum."""
    paths = [name for name in names if os.path.exists(name) and not named(gathered.matrices, name)]
    if paths:
        gathered = gathered.within([tree.name_of(os.path.abspath(each)) for each in paths])
    others = (name for name in names if name not in paths)
    chosen = [matrix for name in others for matrix in required(gathered.matrices, name)]
    return replace(gathered, matrices=chosen, is_overview=False) if chosen else gathered

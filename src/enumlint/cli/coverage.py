"""`enumlint coverage`"""

import dataclasses
import os
from typing import Any

import click
from msgspec.structs import replace

from enumlint.cli import configuration, terminal
from enumlint.cli.options import shared_options
from enumlint.coverage.gathering import Coverage, gather
from enumlint.coverage.like import places_like
from enumlint.coverage.naming import required
from enumlint.model.errors import InputError
from enumlint.model.names import counted
from enumlint.report import coverage_html, coverage_json, coverage_text, like

_FORMATS = {
    "text": coverage_text.render,
    "json": coverage_json.render,
    "html": coverage_html.render,
}
_LIKE_FORMATS = {"text": like.as_text, "json": like.as_json}


@click.command()
@click.argument("names", nargs=-1)
@click.option(
    "--like", "old", metavar="OTHER", help="List the lines that have OTHER and lack NAME."
)
@click.option(
    "--format", "form", type=click.Choice(list(_FORMATS)), default="text", help="Report format."
)
@click.option("--baseline", type=click.Path(), help="Show what this file accepts as accepted.")
@shared_options
def coverage(names: tuple[str, ...], old: str | None, form: str, **options: Any) -> None:
    """Show which sites handle which enumerators. Each NAME is an enum or an enumerator."""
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
            terminal.write_report(_FORMATS[form](_narrowed(gathered, names), view), output)
    if count := len(gathered.unchecked):
        terminal.say(f"{counted(count, 'site')} not checked; --format html or json says why")


def _narrowed(gathered: Coverage, names: tuple[str, ...]) -> Coverage:
    if not names:
        return gathered
    chosen = [matrix for name in names for matrix in required(gathered.matrices, name)]
    return dataclasses.replace(gathered, matrices=chosen, is_overview=False)

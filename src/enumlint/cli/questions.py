"""`enumlint coverage` and `enumlint explain`, which answer a question and never fail a run."""

import os
import re
from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import replace

from enumlint.cli import configuration, terminal
from enumlint.model.errors import InputError, nearest_spelling
from enumlint.model.locations import Location
from enumlint.model.names import counted
from enumlint.model.settings import CoverageFormat
from enumlint.project.tree import Tree, ignore_spec
from enumlint.report.coverage import html_page, text
from enumlint.report.coverage.gathering import Coverage, gather
from enumlint.report.coverage.like import like_as_text, places_like
from enumlint.report.coverage.members import named, required
from enumlint.report.explain import explain_line, render_accounts
from enumlint.report.json_report import like_as_json, render_coverage
from enumlint.report.view import View
from enumlint.rules.catalogue import RULE_IDS, explanations

_FORMATS: dict[CoverageFormat, Callable[[Coverage, View], str]] = {
    "text": text.render,
    "json": render_coverage,
    "html": html_page.render,
}
_LIKE_FORMATS = {"text": like_as_text, "json": like_as_json}
_PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?:?")  # as a finding prints it, too


def coverage(names: tuple[str, ...], options: dict[str, Any]) -> None:
    old = options.pop("like")
    form: CoverageFormat = options.pop("format") or "text"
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


def explain(subject: str | None, options: dict[str, Any]) -> None:
    if subject is None:
        width = max(map(len, RULE_IDS))
        for name in RULE_IDS:
            click.echo(f"{name:{width}}  {explanations()[name].summary}")
    elif subject in RULE_IDS:
        click.echo(f"# {subject}\n\n{explanations()[subject].text}")
    elif place := _PLACE.fullmatch(subject):
        _explain_place(place[1], int(place[2]), options)
    elif os.path.isfile(subject):
        raise InputError(f"give a line too, as in `enumlint explain {subject}:1`")
    else:
        raise InputError(f"unknown rule '{subject}'{nearest_spelling(subject, RULE_IDS)}")


def _explain_place(path: str, line: int, options: dict[str, Any]) -> None:
    if not os.path.isfile(path):
        raise InputError(f"no such file: {path}")
    root, settings = configuration.load(options)
    is_excluded = ignore_spec(settings.exclude).match_file
    settings = replace(settings, exclude=(), dependents=False)
    with terminal.workspace_for(root, settings, [path]) as workspace:
        view, name = terminal.plain_view(workspace, options["output"]), workspace.scope.paths[0]
        count = len(workspace.project.text_bytes(name).splitlines())
        if line < 1 or line > count > 0:
            raise InputError(f"{path} has {counted(count, 'line')}, and no line {line}")
        accounts = explain_line(workspace, Location(name, line), view)
    if is_excluded(name):
        accounts[0].rows.append(("note", "this file is excluded, so `check` does not read it"))
    terminal.write_report(render_accounts(accounts, view), options["output"])

"""`enumlint explain`"""

import os
import re
from typing import Any

import click
from msgspec.structs import replace

from enumlint.cli import configuration, terminal
from enumlint.cli.options import GroupedCommand, flag, option
from enumlint.model.errors import InputError, nearest_spelling
from enumlint.model.locations import Location
from enumlint.model.names import counted
from enumlint.project.tree import ignore_spec
from enumlint.report.explain import explain_line, render_accounts
from enumlint.rules.catalogue import RULE_IDS, explanations

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?:?")  # as a finding prints it, too
_JUDGING = [
    flag("--strict", "As `check --strict` does."),
    option("--since", "REF", "Against a git commit or branch."),
    option("--baseline", "FILE", "Against this baseline file."),
]


def _rules_starting_with(_context: object, _parameter: object, start: str) -> list[str]:
    return [rule for rule in RULE_IDS if rule.startswith(start)]


@click.command(cls=GroupedCommand, groups={"How to judge the line": _JUDGING})
@click.argument(
    "subject", metavar="[RULE | FILE:LINE]", required=False, shell_complete=_rules_starting_with
)
def explain(subject: str | None, **options: Any) -> None:
    """Describe a RULE, or say why FILE:LINE is reported or not. With neither, list the rules."""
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

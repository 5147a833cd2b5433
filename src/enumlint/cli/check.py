"""`enumlint check`"""

from collections import Counter
from contextlib import closing
from typing import Any

import click

from enumlint.analysis import Analysis, analyse
from enumlint.cli import config, terminal
from enumlint.cli.options import shared_options
from enumlint.filter.policy import is_selected
from enumlint.model import Finding
from enumlint.naming import counted
from enumlint.report.formats import FORMATS
from enumlint.report.view import View
from enumlint.workspace import open_workspace


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--strict", is_flag=True, default=None, help="Report deliberate subsets too.")
@click.option("--select", metavar="RULES", multiple=True, help="Report only these; globs allowed.")
@click.option("--ignore", metavar="RULES", multiple=True, help="Do not report these.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="Report format; text by default.")
@shared_options
def check(paths: tuple[str, ...], **options: Any) -> int:
    """Report the sites in PATHS that are out of step with their enum."""
    root, settings = config.load(options)
    with closing(terminal.Progress()) as progress:
        workspace = open_workspace(root, settings, paths or ["."], {}, progress)
        for note in workspace.notes:
            terminal.say(f"enumlint: {note}")
        analysis = analyse(workspace, workspace.targets())
    findings = [each for each in analysis.findings() if is_selected(each.rule, settings)]
    view = View(
        workspace.project.tree,
        findings,
        analysis.verdicts,
        analysis.inactive,
        settings.absolute_paths,
    )
    terminal.write_report(FORMATS[settings.format](view), settings.output)
    terminal.say(_summary(analysis, findings))
    return int(bool(findings))


def _summary(analysis: Analysis, findings: list[Finding]) -> str:
    states = Counter(verdict.status for verdict in analysis.verdicts)
    skipped = sum(each.rule == "unchecked-site" for each in analysis.other_findings)
    parts = [
        f"{counted(len(findings), 'finding')} in {counted(analysis.file_count, 'file')}",
        f"{counted(len(analysis.verdicts), 'site')}: {states['complete']} complete, "
        f"{states['partial']} partial, {states['unchecked']} unchecked",
        f"{len(analysis.inactive)} more in inactive #if branches" * bool(analysis.inactive),
        f"{counted(skipped, 'file')} not checked" * bool(skipped),
    ]
    return "; ".join(filter(None, parts))

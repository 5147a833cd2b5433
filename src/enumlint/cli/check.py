"""`enumlint check`"""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from enumlint.check.analysis import Analysis
from enumlint.check.policy import idle_name_patterns, idle_path_patterns
from enumlint.cli import configuration, terminal
from enumlint.cli.options import ACTIONS
from enumlint.fix.change import UnfixableError, as_patch, write
from enumlint.fix.plan import Plan, fixable, plan_fixes, plan_ignores
from enumlint.guard import baseline
from enumlint.guard.run import run_check
from enumlint.guard.updating import revise_baseline
from enumlint.model.errors import InputError, log
from enumlint.model.groups import grouped
from enumlint.model.names import counted, listed
from enumlint.model.settings import Format
from enumlint.report import json_report, services, text
from enumlint.report.text import closing_notes, summary_line
from enumlint.report.view import View, printable
from enumlint.syntax.lexer import decode
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.workspace import Workspace

FORMATS: dict[Format, Callable[[View], str]] = {
    "text": text.full,
    "concise": text.concise,
    "json": json_report.render,
    "sarif": services.sarif,
    "github": services.github,
    "gitlab": services.gitlab,
    "msvc": text.msvc,
}


def check(paths: tuple[str, ...], options: dict[str, Any]) -> int:
    stdin_filename = options.pop("stdin_filename")
    actions = [name for name in ACTIONS if options.pop(name.replace("-", "_"))]
    if len(actions) > 1:
        raise InputError(f"give only one of --{' and --'.join(actions)}")
    action = actions[0] if actions else ""
    if stdin_filename and action not in ("", "diff"):
        raise InputError("--stdin-filename cannot be combined with options that write files")
    root, settings = configuration.load(options)
    if action.endswith("baseline") and not settings.baseline:
        raise InputError(f"--{action} needs the file's name; give --baseline FILE")
    buffers = {stdin_filename: terminal.read_input()} if stdin_filename else {}
    paths = tuple(path for path in paths if path != "-" or not buffers) or (stdin_filename or ".",)
    with terminal.workspace_for(root, settings, paths, buffers) as workspace:
        if action.endswith("baseline") and settings.baseline:
            path, is_pruning = Path(settings.baseline), action == "prune-baseline"
            _refuse_a_harmful_upgrade(workspace, path, is_pruning)
            analysis = revise_baseline(workspace, path, accepts_all=not is_pruning)
            if not is_pruning:
                terminal.say(f"accepted {summary_line(analysis)}")
                return 0
        analysis = _check(workspace, action)
        _mention_idle_patterns(workspace, analysis)
    for line in (*closing_notes(analysis), summary_line(analysis)):
        terminal.say(line)
    return int(bool(analysis.findings()) and not settings.exit_zero and action != "add-ignores")


def _refuse_a_harmful_upgrade(workspace: Workspace, path: Path, is_pruning: bool) -> None:
    """Rewriting it ends the allowance for what an older version could not know, in every file."""
    scope, root = workspace.scope, workspace.project.tree.root
    if not (is_pruning or ("." not in scope.paths and path.exists())):
        return
    if (state := baseline.load(path)).baseline_format == baseline.VERSION:
        return
    own = everywhere = run_check(workspace).tolerated
    paths = {record.path for record in state.records}
    if not all(scope.covers(each) or scope.ownership.is_vendored(each) for each in paths):
        with closing(open_workspace(root, workspace.settings, [str(root)])) as whole:
            everywhere = run_check(whole).tolerated
    if everywhere > own:
        raise InputError(
            f"an older enumlint wrote {path}, and rewriting a part of it would bring up "
            f"{counted(everywhere - own, 'finding')} in other files; "
            "run --update-baseline without paths"
        )
    if is_pruning and own:
        raise InputError(
            f"an older enumlint wrote {path}, and pruning it would bring up "
            f"{counted(own, 'finding')}; run --update-baseline instead"
        )


def _check(workspace: Workspace, action: str) -> Analysis:
    settings = workspace.settings
    lists_sites = settings.format == "json" and not settings.no_sites

    def checked() -> View:
        analysis = run_check(workspace, needs_every_site=lists_sites)
        return View(workspace.project, analysis, settings.absolute_paths, 0, lists_sites)

    view = checked()
    if action in ("fix", "add-ignores") and _write_fixes(workspace, view, is_fix=action == "fix"):
        view = checked()
    if action == "diff":
        _show_fixes(plan_fixes(workspace, view.findings), view, settings.output)
        return view.analysis
    if settings.format in ("text", "json"):
        view.fixable = fixable(workspace, view.findings)
    if settings.format == "sarif":
        view.fixes = plan_fixes(workspace, view.findings).insertions()
    terminal.write_report(FORMATS[settings.format](view), settings.output)
    return view.analysis


def _mention_idle_patterns(workspace: Workspace, analysis: Analysis) -> None:
    settings, project = workspace.settings, workspace.project
    has_all = "." in workspace.scope.paths and not analysis.is_partial
    sites = [each.site for each in analysis.verdicts]
    notes = list(idle_name_patterns(settings, sites, project)) if has_all else []
    if notes and analysis.is_brief:  # a site that was not read may match
        _mention_idle_patterns(workspace, run_check(workspace))
        return
    for note in (*notes, *idle_path_patterns(settings, project.tree.files)):
        log.warning("%s", note)


def _write_fixes(workspace: Workspace, view: View, is_fix: bool) -> bool:
    """Writes entries, or else directives. Returns whether some file has changed."""
    plan, written = (plan_fixes if is_fix else plan_ignores)(workspace, view.findings), {}
    nouns = ("entry", "entries") if is_fix else ("directive", "directives")
    _explain_what_is_left(plan, view)
    for fix in plan.files:
        try:
            write(view.project.tree.root, fix)
        except UnfixableError as error:
            terminal.say(f"{view.path(fix.path)}: not written: {error}")
        else:
            written[fix.path] = fix.content()
            terminal.say(f"{view.path(fix.path)}: added {counted(fix.entry_count, *nouns)}")
    workspace.edit(written)
    return bool(written)


def _show_fixes(plan: Plan, view: View, output: str | None) -> None:
    _explain_what_is_left(plan, view)
    patch = b"".join(as_patch(fix, view.path(fix.path)) for fix in plan.files)
    if not output and terminal.is_terminal(sys.stdout):
        lines = decode(patch).expandtabs(4).replace("\r\n", "\n").split("\n")
        patch = "\n".join(map(printable, lines)).encode()
    terminal.write_bytes(patch, output)


def _explain_what_is_left(plan: Plan, view: View) -> None:
    names = grouped(((finding.location, why), name) for finding, name, why in plan.left)
    for (place, why), left in sorted(names.items()):
        terminal.say(f"{view.place(place)}: note: {listed(left)} left out: {why}")

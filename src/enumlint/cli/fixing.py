"""`check --fix` and `check --diff`, and the fixes in a SARIF report."""

import sys

from enumlint.cli import terminal
from enumlint.fix.change import UnfixableError, as_patch, write
from enumlint.fix.plan import Plan, plan_fixes, plan_ignores
from enumlint.model.groups import grouped
from enumlint.model.names import counted, listed
from enumlint.report.view import View, printable
from enumlint.syntax.encoding import decode
from enumlint.workspace.workspace import Workspace


def write_fixes(workspace: Workspace, view: View, is_fix: bool) -> bool:
    """Writes entries, or else directives. Returns whether some file has changed."""
    plan, written = (plan_fixes if is_fix else plan_ignores)(workspace, view.findings), {}
    nouns = ("entry", "entries") if is_fix else ("directive", "directives")
    _explain_what_is_left(plan, view)
    for fix in plan.files:
        try:
            write(view.tree.root, fix)
        except UnfixableError as error:
            terminal.say(f"{view.path(fix.path)}: not written: {error}")
        else:
            written[fix.path] = fix.content()
            terminal.say(f"{view.path(fix.path)}: added {counted(fix.entry_count, *nouns)}")
    workspace.edit(written)
    return bool(written)


def show_fixes(plan: Plan, view: View, output: str | None) -> None:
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

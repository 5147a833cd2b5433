"""`check --fix` and `check --diff`, and the fixes in a SARIF report."""

import sys
from collections import defaultdict

from enumlint.cli import terminal
from enumlint.fix.change import UnfixableError, as_patch, write
from enumlint.fix.plan import Plan
from enumlint.model.findings import Finding
from enumlint.model.locations import Location
from enumlint.model.names import counted, listed
from enumlint.report.view import View, printable
from enumlint.syntax.encoding import decode


def write_fixes(plan: Plan, view: View, noun: str, plural: str) -> dict[str, bytes]:
    """Returns the new content of each file that was written."""
    _explain_what_is_left(plan, view)
    written = {}
    for fix in plan.files:
        try:
            write(view.tree.root, fix)
        except UnfixableError as error:
            terminal.say(f"{view.path(fix.path)}: not written: {error}")
        else:
            written[fix.path] = fix.content()
            terminal.say(f"{view.path(fix.path)}: added {counted(fix.entry_count, noun, plural)}")
    return written


def show_fixes(plan: Plan, view: View, output: str | None) -> None:
    _explain_what_is_left(plan, view)
    patch = b"".join(as_patch(fix, view.path(fix.path)) for fix in plan.files)
    if not output and terminal.is_terminal(sys.stdout):
        lines = decode(patch).expandtabs(4).replace("\r\n", "\n").split("\n")
        patch = "\n".join(map(printable, lines)).encode()
    terminal.write_bytes(patch, output)


def insertions_by_finding(plan: Plan) -> dict[Finding, list[tuple[Location, str]]]:
    return {
        finding: [(fix.source.locate(offset), text) for offset, text in insertions if text]
        for fix in plan.files
        for finding, insertions in fix.insertions.items()
    }


def _explain_what_is_left(plan: Plan, view: View) -> None:
    names = defaultdict(list)
    for finding, name, why in plan.left:
        names[finding.location, why].append(name)
    for (place, why), left in sorted(names.items()):
        terminal.say(f"{view.place(place)}: note: {listed(left)} left out: {why}")

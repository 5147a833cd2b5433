"""Quick fixes. They are planned and proven as those of `check --fix` are."""

from collections.abc import Iterator

from lsprotocol import types

from enumlint.fix.plan import Plan, plan_fixes, plan_ignores
from enumlint.model.locations import Location
from enumlint.model.names import counted, listed
from enumlint.report.view import printable
from enumlint.rules.wording import narrowed
from enumlint.server.diagnostics import diagnostic_of, gaps_by_member
from enumlint.server.places import Places
from enumlint.server.session import Session
from enumlint.syntax.encoding import Lines, with_plain_breaks


def actions_at(
    session: Session, name: str, span: types.Range, places: Places
) -> Iterator[types.CodeAction]:
    lines = range(span.start.line + 1, span.end.line + 2)
    yield from _on_findings(session, name, lines, places)
    yield from _on_members(session, name, lines, span.start, places)


def _on_findings(
    session: Session, name: str, lines: range, places: Places
) -> Iterator[types.CodeAction]:
    workspace = session.workspace
    assert workspace
    for finding in session.findings:
        start = finding.location
        if (
            start.path == name
            and start.line < lines.stop
            and lines.start <= places.view.end(finding)[0]
        ):
            answered = [diagnostic_of(finding, places)]
            plan = plan_fixes(workspace, [finding])
            left = {each for _, each, _ in plan.left}
            added = listed([each for each in finding.enumerators if each not in left], most=3)
            yield from _action(f"Add {added}", plan, places, answered, is_preferred=True)
            ignored = listed(finding.enumerators, most=3) or "this site"
            yield from _action(
                f"Ignore {ignored} here", plan_ignores(workspace, [finding]), places, answered
            )


def _on_members(
    session: Session, name: str, lines: range, cursor: types.Position, places: Places
) -> Iterator[types.CodeAction]:
    """For an enumerator that is declared on `lines`, one action that mends all its sites."""
    assert session.workspace
    gaps = {
        (place, member): findings
        for (place, member), findings in gaps_by_member(session.verdicts).items()
        if place.path == name and place.line in lines
    }
    # Of several members on a line, the one under the cursor is meant.
    _, word = places.word_at(name, cursor) or (None, None)
    meant = {(place, member): each for (place, member), each in gaps.items() if member == word}
    for (_, member), findings in (meant or gaps).items():
        only = (narrowed(each, set(each.enumerators) - {member}) for each in findings)
        plan = plan_fixes(session.workspace, list(filter(None, only)))
        count = counted(sum(len(fix.insertions) for fix in plan.files), "site")
        yield from _action(f"Add {member} to every site that can be mended ({count})", plan, places)


def _action(
    title: str,
    plan: Plan,
    places: Places,
    diagnostics: list[types.Diagnostic] | None = None,
    is_preferred: bool = False,
) -> Iterator[types.CodeAction]:
    changes = {}
    for fix in plan.files:
        insertions = fix.in_order()
        lines = Lines(with_plain_breaks(fix.text))
        starts = (
            places.position(Location(fix.path, *lines.position(each.offset))) for each in insertions
        )
        changes[places.uri(fix.path)] = [
            types.TextEdit(types.Range(start, start), each.text)
            for start, each in zip(starts, insertions, strict=True)
            if each.text
        ]
    if changes:
        yield types.CodeAction(
            title=printable(title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=diagnostics,
            is_preferred=is_preferred,
            edit=types.WorkspaceEdit(changes=changes),
        )

"""Quick fixes. They are planned and proven as those of `check --fix` are."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from enumlint.fix.change import FileFix
from enumlint.fix.plan import Plan, plan_fixes, plan_ignores
from enumlint.model.locations import Location
from enumlint.model.names import counted, listed
from enumlint.report.view import printable
from enumlint.rules.findings import narrowed
from enumlint.server.diagnostics import diagnostic_of, gaps_by_member
from enumlint.server.places import Places
from enumlint.server.session import Session
from enumlint.syntax.encoding import Lines, with_plain_breaks


class _Offer(NamedTuple):
    title: str
    plan: Plan
    answered: list[types.Diagnostic] | None = None
    is_preferred: bool = False


def actions_at(
    session: Session, name: str, places: Places, span: types.Range, takes_versions: bool
) -> list[types.CodeAction]:
    if not session.is_current(name):
        return []
    lines = range(span.start.line + 1, span.end.line + 2)
    offers = [
        *_on_findings(session, name, lines, places),
        *_on_members(session, name, lines, span.start, places),
    ]
    return [
        types.CodeAction(
            title=printable(offer.title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=offer.answered,
            is_preferred=offer.is_preferred,
            edit=_edit(offer.plan, places, takes_versions),
        )
        for offer in offers
        if offer.plan.files and all(session.is_current(fix.path) for fix in offer.plan.files)
    ]


def _on_findings(session: Session, name: str, lines: range, places: Places) -> Iterator[_Offer]:
    workspace = session.workspace
    assert workspace
    for finding in session.findings:
        is_above_end = finding.location.path == name and finding.location.line < lines.stop
        if is_above_end and lines.start <= places.view.end(finding)[0]:
            answered = [diagnostic_of(finding, places)]
            plan = plan_fixes(workspace, [finding])
            left = {each for _, each, _ in plan.left}
            added = listed([each for each in finding.enumerators if each not in left], most=3)
            yield _Offer(f"Add {added}", plan, answered, is_preferred=True)
            ignored = listed(finding.enumerators, most=3) or "this site"
            yield _Offer(f"Ignore {ignored} here", plan_ignores(workspace, [finding]), answered)


def _on_members(
    session: Session, name: str, lines: range, cursor: types.Position, places: Places
) -> Iterator[_Offer]:
    """For an enumerator that is declared on `lines`, one action that mends all its sites."""
    assert session.workspace
    lacking = gaps_by_member(session.verdicts).items()
    gaps = [(member, own) for (at, member), own in lacking if at.path == name and at.line in lines]
    # Of several members on a line, the one under the cursor is meant.
    _, word = places.word_at(name, cursor) or (None, None)
    for member, findings in [each for each in gaps if each[0] == word] or gaps:
        current = (each for each in findings if session.is_current(each.location.path))
        only = (narrowed(each, set(each.enumerators) - {member}) for each in current)
        plan = plan_fixes(session.workspace, list(filter(None, only)))
        count = counted(sum(len(fix.insertions) for fix in plan.files), "site")
        yield _Offer(f"Add {member} to every site that can be mended ({count})", plan)


def _edit(plan: Plan, places: Places, takes_versions: bool) -> types.WorkspaceEdit:
    edits = {fix.path: list(_insertions(fix, places)) for fix in plan.files}
    if takes_versions:
        documents = [types.TextDocumentEdit(places.document(name), edits[name]) for name in edits]
        return types.WorkspaceEdit(document_changes=documents)
    return types.WorkspaceEdit(changes={places.uri(name): edits[name] for name in edits})


def _insertions(fix: FileFix, places: Places) -> Iterator[types.TextEdit]:
    lines = Lines(with_plain_breaks(fix.text))
    for each in fix.in_order():
        if each.text:
            start = places.position(Location(fix.path, *lines.position(each.offset)))
            yield types.TextEdit(types.Range(start, start), each.text)

"""Answers what the editor asks: the hover of a member, and quick fixes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types

from enumlint.check.policy import Policy
from enumlint.fix.change import FileFix
from enumlint.fix.plan import Plan, plan_fixes, plan_ignores
from enumlint.model.findings import Suggestion, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.matrix import Cell, Matrix
from enumlint.model.names import counted, listed
from enumlint.project.graph import Project
from enumlint.report.coverage.gathering import enum_matrix
from enumlint.report.view import printable
from enumlint.rules.findings import narrowed
from enumlint.server.diagnostics import Places, diagnostic_of, gaps_by_member
from enumlint.server.session import Session

_HEADINGS: dict[Cell, str] = {
    "reported": "Lacking, and reported",
    "accepted": "Lacking, and accepted",
    "handled": "Handled",
    "missing": "Left out",
}
_MOST_LISTED = 12
_QUALIFIER = re.compile(r"(\w+)\s*::\s*$")


class _Markup(NamedTuple):
    kind: types.MarkupKind

    def code(self, text: str) -> str:
        """Nothing in a code span is markup."""
        return self._marked("`", printable(text).replace("`", "'"))

    def section(self, heading: str, items: list[str]) -> Iterator[str]:
        if items:
            yield f"\n{self._marked('**', heading)} ({len(items)})"
            yield from (f"- {each}" for each in items[:_MOST_LISTED])
        if items[_MOST_LISTED:]:
            yield f"- and {len(items) - _MOST_LISTED} more"

    def _marked(self, mark: str, text: str) -> str:
        return mark + text + mark if self.kind == types.MarkupKind.Markdown else text


def hover_at(
    session: Session, name: str, places: Places, position: types.Position, kind: types.MarkupKind
) -> types.Hover | None:
    assert session.workspace
    if not (found := places.word_at(name, position)):
        return None
    place, word = found
    listed = ((each.site.enum, each) for each in session.verdicts if each.site.is_listed)
    by_enum = grouped((enum.identity, one) for enum, one in listed if enum and word in enum.values)
    policy, markup, sections = Policy(session.workspace), _Markup(kind), []
    for verdicts in _meant(by_enum.values(), place, word, session.workspace.project, places):
        checklists = (policy.checklist(each.site.enum) for each in verdicts)
        matrix = enum_matrix({each.enum: each for each in checklists if each}, verdicts)
        sections.append("\n".join(_lines(matrix, word, markup)))
    suggested = [
        f"{markup.code(_place(each.location))}: {markup.code(each.message)}"
        for each in session.suggestions
        if _is_about(each, place, word)
    ]
    if suggested:
        sections.append("\n".join(markup.section("Suggestions", suggested)).lstrip())
    if not sections:
        return None
    text = types.MarkupContent(kind, "\n\n".join(sections))
    return types.Hover(text, places.range(place, (place.line, place.column + len(word))))


def _meant(
    groups: Iterable[list[Verdict]], place: Location, word: str, project: Project, places: Places
) -> list[list[Verdict]]:
    """The enums with `word` declared or listed on this line; else those that it can mean here."""
    qualifier = _QUALIFIER.search(places.view.line(place)[: place.column - 1])
    sure, possible = [], []
    for verdicts in groups:
        enum = verdicts[0].site.enum
        assert enum
        own = [one.location for each in verdicts for one in each.site.entries if one.name == word]
        own.append(enum.members[word].location)
        is_named = qualifier[1] in enum.name.split("::") if qualifier else not enum.is_scoped
        if any(each.is_on(place.path, place.line) for each in own):
            sure.append(verdicts)
        elif is_named and place.path in project.files_that_see(enum.path):
            possible.append(verdicts)
    return sure or possible


def _is_about(suggestion: Suggestion, place: Location, word: str) -> bool:
    """Whether it follows from the member that is declared here."""
    member = suggestion.enum.members.get(word)
    is_declared_here = member is not None and member.location.is_on(place.path, place.line)
    is_shift = suggestion.kind == "renumbered" and _place(suggestion.location) == _place(place)
    return is_declared_here and (word in suggestion.enumerators or is_shift)


def _lines(matrix: Matrix, member: str, markup: _Markup) -> Iterator[str]:
    index = [each.name for each in matrix.members].index(member)
    yield f"{markup.code(f'{matrix.name}::{member}')} in {counted(len(matrix.columns), 'site')}"
    for cell, heading in _HEADINGS.items():
        sites = [
            f"{markup.code(each.name)}, {each.kind} at {markup.code(_place(each.location))}"
            for each in matrix.columns
            if each.cells[index] == cell
        ]
        yield from markup.section(heading, sites)


def _place(location: Location) -> str:
    return f"{location.path}:{location.line}"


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
    for each in fix.in_order():
        if each.text:
            start = places.position(fix.source.locate(each.offset))
            yield types.TextEdit(types.Range(start, start), each.text)

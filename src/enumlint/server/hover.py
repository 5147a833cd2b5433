"""Which sites handle the enumerator under the cursor, and which lack it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lsprotocol import types

from enumlint.check.context import ProjectContext
from enumlint.coverage.matrix import enum_matrix
from enumlint.model.enums import values_by_name
from enumlint.model.findings import Verdict
from enumlint.model.locations import Location
from enumlint.model.matrix import Cell, Column, Matrix
from enumlint.model.names import counted
from enumlint.project.graph import Project
from enumlint.report.view import printable
from enumlint.server.places import Places
from enumlint.server.session import Session

_HEADINGS: dict[Cell, str] = {
    "reported": "Lacking, and reported",
    "accepted": "Lacking, and accepted",
    "handled": "Handled",
    "missing": "Left out",
}
_MOST_LISTED = 12
_QUALIFIER = re.compile(r"(\w+)\s*::\s*$")


def hover_at(
    session: Session, name: str, position: types.Position, places: Places
) -> types.Hover | None:
    assert session.workspace
    if not (found := places.word_at(name, position)):
        return None
    place, word = found
    by_enum = defaultdict(list)
    for verdict in session.verdicts:
        if (enum := verdict.site.enum) and verdict.site.is_listed and word in values_by_name(enum):
            by_enum[enum.identity].append(verdict)
    policy, sections = ProjectContext(session.workspace).policy, []
    for verdicts in _meant(by_enum.values(), place, word, session.workspace.project, places):
        checklists = (policy.checklist(each.site.enum) for each in verdicts)
        matrix = enum_matrix({each.enum: each for each in checklists if each}, verdicts)
        sections.append("\n".join(_lines(matrix, word)))
    if not sections:
        return None
    text = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(sections))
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
        own = [each.location for each in enum.enumerators if each.name == word]
        own += [
            entry.location for each in verdicts for entry in each.site.entries if entry.name == word
        ]
        lines = {(each.path, each.line) for each in own}
        is_named = qualifier[1] in enum.name.split("::") if qualifier else not enum.is_scoped
        if (place.path, place.line) in lines:
            sure.append(verdicts)
        elif is_named and place.path in project.files_that_see(enum.location.path):
            possible.append(verdicts)
    return sure or possible


def _lines(matrix: Matrix, member: str) -> Iterator[str]:
    index = [each.name for each in matrix.members].index(member)
    yield f"{_code(f'{matrix.name}::{member}')} in {counted(len(matrix.columns), 'site')}"
    for cell, heading in _HEADINGS.items():
        if columns := [each for each in matrix.columns if each.cells[index] == cell]:
            yield f"\n**{heading}** ({len(columns)})"
            yield from map(_item, columns[:_MOST_LISTED])
            if columns[_MOST_LISTED:]:
                yield f"- and {len(columns) - _MOST_LISTED} more"


def _item(column: Column) -> str:
    place = f"{column.location.path}:{column.location.line}"
    return f"- {_code(column.name)}, {column.kind} at {_code(place)}"


def _code(text: str) -> str:
    """Nothing in a code span is markup."""
    return "`" + printable(text).replace("`", "'") + "`"

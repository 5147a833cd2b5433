"""Coverage as one self-contained page. Its script draws the grids and the search's results."""

import html
import json
from collections.abc import Iterable
from pathlib import Path
from string import Template

from enumlint.model.findings import Finding
from enumlint.model.matrix import Column, Matrix
from enumlint.model.names import counted
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.coverage.members import Siblings, prefix_of
from enumlint.report.view import View, printable

_MOST_ROWS_SHOWN_OPEN = 60


def render(coverage: Coverage, view: View) -> str:
    matrices = list({(each.name, each.location): each for each in coverage.matrices}.values())
    faulty = sum(matrix.has_findings for matrix in matrices)
    findings = [one for one in coverage.findings if coverage.is_overview or _is_on(one, matrices)]
    return Template(_part("html")).substitute(
        style=_part("css"),
        script=_part("js"),
        project=_text(view.project.tree.root.name),
        first_search=_text(_first_search(coverage.matrices)),
        summary=f"{counted(len(matrices), 'enum')}, {faulty} with findings",
        enums="\n".join(_section(matrix, view, not coverage.is_overview) for matrix in matrices),
        findings="\n".join(_finding(each, view) for each in findings),
        unchecked_count=len(coverage.unchecked),
        unchecked="\n".join(
            f"<li><code>{_text(view.place(place))}</code> <b>{_text(name)}</b>: {_text(reason)}"
            for place, name, reason in coverage.unchecked
        ),
    )


def _part(suffix: str) -> str:
    return Path(__file__).parent.joinpath("page", f"page.{suffix}").read_text("utf-8")


def _text(text: str) -> str:
    return html.escape(printable(text))


def _is_on(finding: Finding, matrices: list[Matrix]) -> bool:
    enum = finding.site and finding.site.enum
    return bool(enum and any(each.name == enum.name for each in matrices))


def _first_search(matrices: list[Matrix]) -> str:
    """A page that was made for some members opens on them."""
    if all(each.focus is None for each in matrices):
        return ""
    return " ".join(
        each.name if each.focus is None else f"{each.name}::{each.members[each.focus].name}"
        for each in matrices
    )


def _finding(finding: Finding, view: View) -> str:
    return (
        f"<li><code>{_text(view.place(finding.location))}</code> <b>{finding.rule}</b>"
        f'<p class="message">{_text(finding.message)}</p>'
    )


def _section(matrix: Matrix, view: View, was_asked_for: bool) -> str:
    is_short = len(matrix.members) <= _MOST_ROWS_SHOWN_OPEN
    is_open = was_asked_for or (matrix.has_findings and is_short)
    return (
        f'<details class="enum{" reported" if matrix.has_findings else ""}"'
        f' data-prefix="{_text(prefix_of(matrix))}" data-members="{_text(_members(matrix))}"'
        f"{' open' if is_open else ''}>"
        f"<summary><b>{_text(matrix.name)}</b> <span>{matrix.caption}</span> "
        f"<code>{_text(view.place(matrix.location))}</code></summary>"
        f'{_paragraphs("message", matrix.messages)}<div class="body">'
        f"<ol>{''.join(_site(column, view) for column in matrix.columns)}</ol></div></details>"
    )


def _members(matrix: Matrix) -> str:
    """Each with its role, and its nearest siblings where some site leaves it out."""
    siblings, rows = Siblings(matrix), []
    for index, member in enumerate(matrix.members):
        is_missing = any(column.cells[index] == "missing" for column in matrix.columns)
        nearest = siblings.nearest(index) if is_missing else []
        rows.append([printable(member.name), member.role, nearest])
    return json.dumps(rows, separators=(",", ":"))


def _site(column: Column, view: View) -> str:
    initials = "".join(cell[0] for cell in column.cells)
    notes = _paragraphs("message", column.messages) + _paragraphs("accepted", column.acceptances)
    reason = "" if notes else f' <span class="reason">{_text(column.reason)}</span>'
    scope = f'in <span class="scope">{_text(column.scope)}</span> ' if column.scope else ""
    away = {name: at for name, at in column.entries.items() if at.path != column.location.path}
    elsewhere = json.dumps({name: printable(view.place(at)) for name, at in away.items()})
    last_line = max(each.line for each in column.places() if each.path == column.location.path)
    return (
        f'\n<li class="site {column.state}" data-cells="{initials}" data-last-line="{last_line}"'
        f' data-elsewhere="{_text(elsewhere)}"><b>{_text(column.name)}</b> '
        f'<span class="kind">{column.kind}</span> {scope}'
        f"<code>{_text(view.place(column.location))}</code>{reason}{notes}"
    )


def _paragraphs(style: str, texts: Iterable[str]) -> str:
    return "".join(f'<p class="{style}">{_text(each)}</p>' for each in texts)

"""The `text` and `concise` formats."""

from collections.abc import Iterator

from click import style

from enumlint.model.findings import Finding
from enumlint.model.locations import Location
from enumlint.report.view import View, printable

_COLOURS = {"warning": "yellow", "error": "red"}
_WIDEST_EXCERPT = 160


def concise(view: View) -> str:
    return "".join(_headline(view, finding) + "\n" for finding in view.findings)


def full(view: View) -> str:
    return "".join(line + "\n" for finding in view.findings for line in _block(view, finding))


def _headline(view: View, finding: Finding) -> str:
    place = style(printable(view.place(finding.location)) + ":", bold=True)
    severity = style(finding.severity + ":", fg=_COLOURS[finding.severity], bold=True)
    return f"{place} {severity} {printable(finding.message)} [{finding.rule}]"


def _block(view: View, finding: Finding) -> Iterator[str]:
    yield _headline(view, finding)
    yield from _excerpt(view, finding.location)
    for related in finding.all_related:
        note = style("note:", fg="cyan")
        yield f"{printable(view.place(related.location))}: {note} {printable(related.message)}"
    if finding in view.fixable:
        yield f"{'':>6} = {style('help:', fg='cyan')} enumlint check --fix can mend this"
    elif finding.site and finding.rule == finding.site.gap_rule:
        yield f"{'':>6} = {style('help:', fg='cyan')} --fix cannot mend this"
    yield ""


def _excerpt(view: View, location: Location) -> Iterator[str]:
    line = view.line(location)
    if not line:
        return
    start = max(0, location.column - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
    before = printable(line[start : location.column - 1].expandtabs(4))
    yield f"{location.line:>6} | {printable(line[start : start + _WIDEST_EXCERPT].expandtabs(4))}"
    yield f"{'':>6} | {' ' * len(before)}{style('^', fg='green', bold=True)}"

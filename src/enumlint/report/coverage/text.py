"""Coverage for a terminal."""

from collections.abc import Iterator
from itertools import accumulate, chain

from click import style

from enumlint.model.matrix import Cell, Column, Matrix
from enumlint.model.names import counted, cut, listed
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.coverage.members import Siblings, siblings_in
from enumlint.report.view import View, fitted, printable

# Each with its mark and its colour.
_LOOKS: dict[Cell, tuple[str, str | None]] = {
    "handled": ("+", "green"),
    "reported": ("!", "red"),
    "accepted": ("~", "cyan"),
    "missing": ("-", "yellow"),
    "optional": (".", None),
    "unknown": ("?", "yellow"),
}
_ORDER: tuple[Cell, ...] = ("reported", "missing", "accepted", "unknown", "handled")
_WIDTH_WITHOUT_TERMINAL = 120
_SCREEN = 20  # lines


def render(coverage: Coverage, view: View) -> str:
    if coverage.is_overview:
        lines = list(_overview(coverage, view))
    else:
        lines = [line for each in coverage.matrices for line in _detail(each, view)][:-1]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _overview(coverage: Coverage, view: View) -> Iterator[str]:
    """Without paths, it fits one screen."""
    matrices = coverage.matrices
    rows = [
        fitted("", f"{view.place(each.location)}: {each.name}: {each.caption}", view.width)
        for each in matrices
    ]
    shown = sum(coverage.has_paths or count <= _SCREEN for count in accumulate(map(len, rows)))
    yield from chain.from_iterable(rows[:shown])
    if rest := matrices[shown:]:
        faulty = sum(each.has_findings for each in rest)
        more = f"and {counted(len(rest), 'more enum')}, {faulty} with findings"
        yield from fitted("", f"{more}; `enumlint coverage .` lists them all", view.width)


def _detail(matrix: Matrix, view: View) -> Iterator[str]:
    focus = matrix.focus
    title = matrix.name if focus is None else f"{matrix.name}::{matrix.members[focus].name}"
    for line in fitted("", f"{title} ({view.place(matrix.location)})", view.width):
        yield style(line, bold=True)
    if not matrix.columns:
        yield "  no site lists its members"
    yield from _whole(matrix, view) if focus is None else _member(matrix, focus, view)
    yield ""


def _site(label: str, column: Column, note: str, view: View, member: str = "") -> list[str]:
    what = column.name if column.kind == "group" else f"{column.kind} {column.name}"
    where = f" in {column.scope}" if column.scope else ""
    text = f"{view.place(column.place_of(member))}: {what}{where}"
    return fitted(f"  {label} ", f"{text} ({note})" if note else text, view.width)


def _member(matrix: Matrix, index: int, view: View) -> Iterator[str]:
    siblings, shown = Siblings(matrix).nearest(index), 0
    for cell in _ORDER:
        for column in (each for each in matrix.columns if each.cells[index] == cell):
            note = "" if cell == "handled" else column.reason
            if cell == "missing":
                if not (present := siblings_in(column, siblings)):
                    continue
                note = f"has {listed([matrix.members[each].name for each in present])}"
            shown += 1
            label = style(f"{cell:8}", fg=_LOOKS[cell][1])
            yield from _site(label, column, note, view, matrix.members[index].name)
    if rest := len(matrix.columns) - shown:
        count = counted(rest, "other site" if shown else "site")
        yield from fitted("  ", f"not in {count}; --format json or html lists all", view.width)


def _whole(matrix: Matrix, view: View) -> Iterator[str]:
    for number, column in enumerate(matrix.columns, 1):
        yield from _site(f"{number:3}", column, column.reason, view)
    width = view.width or _WIDTH_WITHOUT_TERMINAL
    names = [cut(printable(member.name), width // 2) for member in matrix.members]
    name_width, step = max(map(len, names), default=0), len(str(len(matrix.columns))) + 1
    per_band = max(1, (width - name_width - len("    sentinel")) // step)
    for start in range(0, len(matrix.columns) or 1, per_band):
        band = range(start, min(start + per_band, len(matrix.columns)))
        yield ""
        yield f"  {'':{name_width}}" + "".join(f"{at + 1:>{step}}" for at in band)
        for index, member in enumerate(matrix.members):
            looks = (_LOOKS[matrix.columns[at].cells[index]] for at in band)
            marks = "".join(style(f"{mark:>{step}}", fg=colour) for mark, colour in looks)
            role = "" if member.role == "value" else member.role
            yield f"  {names[index]:{name_width}}{marks}  {role}"
    yield ""
    yield from fitted("  ", "   ".join(f"{_LOOKS[cell][0]} {cell}" for cell in _LOOKS), width)

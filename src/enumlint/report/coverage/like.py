"""The lines that have one member where another is absent."""

from collections.abc import Iterator
from itertools import groupby, starmap
from typing import NamedTuple

from click import style

from enumlint.model.errors import InputError
from enumlint.model.findings import Verdict
from enumlint.model.locations import Location
from enumlint.model.matrix import Matrix
from enumlint.model.names import cut, unqualified
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.coverage.naming import named, prefix_of, required
from enumlint.report.coverage.search import Pair, Search
from enumlint.report.json_report import as_json
from enumlint.report.view import View, fitted, printable
from enumlint.workspace.workspace import Workspace


class Place(NamedTuple):
    location: Location
    name: str  # of the site or the function around it


def places_like(workspace: Workspace, coverage: Coverage, new: str, old: str) -> list[Place]:
    by_line: dict[tuple[str, int], Place] = {}
    for pair in _pairs(coverage.matrices, new, old):
        for place in _places(workspace, coverage.verdicts, pair):
            by_line.setdefault((place.location.path, place.location.line), place)
    return sorted(by_line.values())


def _pairs(matrices: list[Matrix], new: str, old: str) -> list[Pair]:
    """One for each enum that has `old`; if some of them have `new` too, for those alone."""
    pairs, of_known = list[Pair](), list[Pair]()
    for matrix in required(matrices, old):
        if matrix.focus is None:
            continue
        prefix, old_name = prefix_of(matrix), matrix.members[matrix.focus].name
        known = [
            matrix.members[each.focus].name
            for each in named([matrix], new)
            if each.focus is not None
        ]
        new_name = known[0] if known else prefix + unqualified(new).removeprefix(prefix)
        pairs.append(Pair(matrix, prefix, new_name, old_name))
        of_known += pairs[-1:] if known else []
    if not pairs:
        raise InputError(f"'{old}' is an enum; --like takes one of its members")
    return of_known or pairs


def _places(workspace: Workspace, verdicts: list[Verdict], pair: Pair) -> Iterator[Place]:
    entries = [
        (verdict, entry)
        for verdict in verdicts
        if verdict.site.enum and pair.is_of(verdict.site.enum)
        for entry in verdict.site.entries
        if entry.name == pair.old
    ]
    search = Search(pair, {entry.text for _, entry in entries if entry.text})
    in_text = set(_in_text(workspace, search, pair))
    # A site knows best whether it has the new member: it may span files, or paste the name.
    for verdict, entry in entries:
        site, start = verdict.site, entry.location
        lines = range(start.line, (entry.end[0] if entry.end else start.line) + 1)
        own = {each for each in in_text if any(each.location.is_on(start.path, at) for at in lines)}
        in_text -= own
        if pair.new not in (*verdict.handled, *site.names):
            yield Place(min(own).location if own else start, site.name)
    yield from sorted(in_text)


def _in_text(workspace: Workspace, search: Search, pair: Pair) -> Iterator[Place]:
    project = workspace.project
    for path in workspace.scope.targets():
        data = b"" if not project.tree.is_c(path) else project.text_bytes(path)
        if search.may_be_in(data):
            sees_enum = path in project.files_that_see(pair.matrix.location.path)
            yield from starmap(Place, search.lines_in(project.texts.source(path), sees_enum))


def like_as_text(places: list[Place], view: View) -> str:
    lines = []
    for path, group in groupby(places, lambda place: place.location.path):
        lines += [style(line, bold=True) for line in fitted("", view.path(path), view.width)]
        for name, neighbours in groupby(group, lambda place: place.name):
            lines += fitted("  ", f"in {name}", view.width) if name else []
            for location, _ in neighbours:
                source = " ".join(view.line(location).split())
                lines.append(cut(f"{location.line:>8} | {printable(source)}", view.width))
        lines.append("")
    return "".join(f"{line}\n" for line in lines[:-1])


def like_as_json(places: list[Place], view: View) -> str:
    rows = [{"path": view.path(at.path), "line": at.line, "name": name} for at, name in places]
    return as_json(places=rows)

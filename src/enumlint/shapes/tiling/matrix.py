"""A tiling key's values against the groups that select them."""

from collections.abc import Iterator, Sequence

from enumlint.model.matrix import Cell, Column, Matrix, Member
from enumlint.model.names import counted
from enumlint.shapes.tiling.model import Clause, Group, KeySite, Run, TilingSite, common


def tiling_matrix(site: TilingSite) -> Matrix | None:
    if not (isinstance(site, KeySite) and site.declarations and (site.declares or site.selection)):
        return None
    declaration, selection = site.declarations[0], site.selection
    groups = selection.groups if selection else ()
    values = [
        (parameter, run)
        for parameter in declaration.parameters
        for run in dict.fromkeys(_pieces(parameter, groups))
    ]
    members = (
        Member(f"{parameter.name}={run}", run.low if run.low == run.high >= 0 else None, "value")
        for parameter, run in values
    )
    columns = (
        Column(
            "group",
            f"group {number}",
            group.location,
            "partial" if group.is_open else "complete",
            "a macro from an absent header may select more" if group.is_open else "",
            tuple(_selects(group, parameter.name, run) for parameter, run in values),
        )
        for number, group in enumerate(groups, 1)
    )
    caption = f"tiling key, {counted(len(groups), 'group')}"
    name, place = declaration.name, declaration.location
    return Matrix("tiling-key", name, place, caption, tuple(members), tuple(columns))


def _pieces(parameter: Clause, groups: Sequence[Group]) -> Iterator[Run]:
    """The parameter's runs, cut wherever some group's selection starts or stops."""
    clauses = (each for group in groups for each in group.clauses if each.name == parameter.name)
    cuts = sorted(
        {edge for each in clauses for run in each.runs for edge in (run.low, run.high + 1)}
    )
    for run in parameter.runs:
        starts = [run.low, *(cut for cut in cuts if run.low < cut <= run.high)]
        for start, following in zip(starts, [*starts[1:], run.high + 1], strict=True):
            yield run.narrowed(start, following - 1)


def _selects(group: Group, parameter: str, run: Run) -> Cell:
    clause = group.clause_of(parameter)
    if clause and common(clause.runs, [run]):
        return "handled"
    return "unknown" if (clause.is_open if clause else group.is_open) else "optional"

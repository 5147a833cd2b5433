"""Ascend C tiling keys: `reader` turns expanded tokens into a `model`, and `checks` judges it.

Here a key is paired with the one that its includes declare, and is laid out for `coverage`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from enumlint.model.facts import Facts, Failure
from enumlint.model.matrix import Cell, Column, Matrix, Member
from enumlint.model.names import counted
from enumlint.reading.feature import Lookup, Shape, matching
from enumlint.shapes.tiling import model
from enumlint.shapes.tiling.checks import judge_tiling
from enumlint.shapes.tiling.reader import read_tiling


def link_keys(sites: list[model.TilingSite], lookup: Lookup) -> Iterator[model.TilingSite]:
    project = lookup.project

    @cache
    def may_declare(name: str) -> bool:
        return not project.summary(name).problem and model.PREFIX.encode() in project.tree.read(
            name
        )

    headers = {
        path: list(filter(may_declare, project.closure(path, project.flags_for(path))))
        for path in {site.path for site in sites if not site.declarations}
    }
    wanted = defaultdict(set)
    for site in (each for each in sites if not each.declarations):
        wanted[site.variant].update(headers[site.path])
    facts = {variant: lookup.facts(names, variant) for variant, names in wanted.items()}
    for site in sites:
        own = () if site.declarations else headers[site.path]
        yield _linked(site, {name: facts[site.variant][name] for name in own})


def _linked(site: model.TilingSite, headers: dict[str, Facts | Failure]) -> model.TilingSite:
    declarations = tuple(
        key.declarations[0]
        for facts in headers.values()
        if isinstance(facts, Facts)
        for key in facts.sites
        if isinstance(key, model.KeySite) and key.declares
    )
    if declarations:
        return replace(site, name=site.name or declarations[0].name, declarations=declarations)
    for name, facts in headers.items():
        if isinstance(facts, Failure):
            return replace(site, problem=facts.problem(f"{name} may declare its key"))
    return site


def tiling_matrix(site: model.TilingSite) -> Matrix | None:
    if not (
        isinstance(site, model.KeySite) and site.declarations and (site.declares or site.selection)
    ):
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


def _pieces(parameter: model.Clause, groups: Sequence[model.Group]) -> Iterator[model.Run]:
    """The parameter's runs, cut wherever some group's selection starts or stops."""
    clauses = (each for group in groups for each in group.clauses if each.name == parameter.name)
    runs = (run for each in clauses for run in each.runs)
    cuts = sorted({edge for run in runs for edge in (run.low, run.high + 1)})
    for run in parameter.runs:
        starts = [run.low, *(cut for cut in cuts if run.low < cut <= run.high)]
        for start, following in zip(starts, [*starts[1:], run.high + 1], strict=True):
            yield run.narrowed(start, following - 1)


def _selects(group: model.Group, parameter: str, run: model.Run) -> Cell:
    clause = group.clause_of(parameter)
    if clause and model.common(clause.runs, [run]):
        return "handled"
    return "unknown" if (clause.is_open if clause else group.is_open) else "optional"


SHAPE: Shape[model.TilingSite] = Shape(
    site_types=(model.KeySite, model.CallSite),
    trigger=matching(r"_TPL_(?:TILING_KEY|SEL|ARGS|\w+_(?:SEL|DECL))"),
    read_file=read_tiling,
    starts=lambda stream: stream.find("ASCENDC_TPL_ARGS_DECL"),
    kept_macros=(
        r"GET_TPL_TILING_KEY\b|ASCENDC_TPL_(?:ARGS_(?:DECL|SEL)|SEL|SEL_PARAM|INPUT|OUTPUT"
        r"|(?:UINT|BOOL|DTYPE|DATATYPE|FORMAT|(?:SHARED_)?KERNEL_TYPE|TILING_STRUCT|LEGACY"
        r"|DETERMINISTIC(?:_LEVEL)?)_(?:DECL|SEL))\b"
    ),
    join=link_keys,
    judge=judge_tiling,
    matrix=tiling_matrix,
)

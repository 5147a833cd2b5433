"""Builds the matrices of a project: each enum's members against its sites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from enumlint.check.analysis import Analysis
from enumlint.check.policy import Policy
from enumlint.guard.run import run_check
from enumlint.model.enums import Enum, Enumerator, Key
from enumlint.model.facts import Failure
from enumlint.model.findings import Finding, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.matrix import Cell, Column, Matrix, Member, State
from enumlint.model.names import counted
from enumlint.project.tree import is_under
from enumlint.registry import FEATURES
from enumlint.rules.situation import Checklist
from enumlint.semantics.questions import ReadEnums
from enumlint.workspace.workspace import Workspace


class Coverage(Struct, frozen=True):
    matrices: list[Matrix]  # those with gaps first
    unchecked: list[tuple[Location, str, str]]  # where, what, and why
    verdicts: list[Verdict]
    findings: list[Finding]
    is_overview: bool = True
    has_paths: bool = False

    def within(self, paths: list[str]) -> "Coverage":
        """An enum that is declared there keeps all its sites. Any other keeps those there."""

        def is_there(place: Location) -> bool:
            return any(is_under(place.path, path) for path in paths)

        matrices = []
        for matrix in self.matrices:
            own = [each for each in matrix.columns if any(map(is_there, each.places()))]
            if is_there(matrix.location):
                matrices.append(matrix)
            elif own:
                caption = _caption(len(matrix.members), own)
                matrices.append(replace(matrix, columns=tuple(own), caption=caption))
        unchecked = [each for each in self.unchecked if is_there(each[0])]
        findings = [each for each in self.findings if is_there(each.location)]
        return Coverage(matrices, unchecked, self.verdicts, findings, has_paths=True)


def gather(workspace: Workspace) -> Coverage:
    analysis, declared = run_check(workspace), _declared(workspace)
    enums = [enum for each in declared.values() if not isinstance(each, Failure) for enum in each]
    matrices = list(_enum_matrices(workspace, analysis.verdicts, enums))
    sites = (verdict.site for verdict in analysis.listed_verdicts())
    matrices += filter(None, (FEATURES[type(site)].matrix(site) for site in sites))
    matrices.sort(key=_urgency)
    unchecked = list(_unchecked(analysis, declared))
    return Coverage(matrices, unchecked, analysis.listed_verdicts(), analysis.findings())


def _declared(workspace: Workspace) -> dict[str, tuple[Enum, ...] | Failure]:
    project, paths = workspace.project, workspace.scope.targets()
    return workspace.ask({path: ReadEnums() for path in paths if project.summary(path).has_enum})


def _enum_matrices(
    workspace: Workspace, verdicts: list[Verdict], declared: list[Enum]
) -> Iterator[Matrix]:
    policy = Policy(workspace)
    variants: dict[str, dict[Enum, Checklist]] = defaultdict(dict)
    by_enum = grouped((each.site.enum.identity, each) for each in verdicts if each.site.enum)
    for enum in (*(verdict.site.enum for verdict in verdicts), *declared):
        if enum and (checklist := policy.checklist(enum)):
            variants[enum.identity][enum] = checklist
    return (enum_matrix(each, by_enum[identity]) for identity, each in variants.items())


def _urgency(matrix: Matrix) -> tuple[bool, bool, bool, str, Location]:
    has_gaps = any(column.status == "partial" for column in matrix.columns)
    return not matrix.has_findings, not has_gaps, not matrix.columns, matrix.name, matrix.location


def _unchecked(
    analysis: Analysis, declared: dict[str, tuple[Enum, ...] | Failure]
) -> Iterator[tuple[Location, str, str]]:
    for verdict in analysis.listed_verdicts():
        if verdict.status == "unchecked":
            yield verdict.site.location, f"{verdict.site.kind} {verdict.site.name}", verdict.reason
    failed = [each for each in analysis.other_findings if each.rule == "unchecked-site"]
    yield from ((each.location, "file", each.message) for each in failed)
    for path, result in declared.items():
        if isinstance(result, Failure) and all(each.location.path != path for each in failed):
            yield Location(path), "file", f"its enums were not read: {result.cause}"


def enum_matrix(checklists: Mapping[Enum, Checklist], verdicts: Sequence[Verdict]) -> Matrix:
    """Files and #if branches may each see another variant of an enum. Their members are joined."""
    members: dict[str, Member] = {}
    for enum in sorted(checklists, key=lambda each: -len(each.enumerators)):
        for each in enum.enumerators:
            members.setdefault(each.name, _member(checklists[enum], each))
    columns = [
        _column(verdict, _cells(checklists[verdict.site.enum], verdict, members))
        for verdict in sorted(verdicts, key=lambda each: (not each.findings, len(each.gaps)))
        if verdict.site.enum and verdict.site.is_listed
    ]
    own = (each for verdict in verdicts if not verdict.site.is_listed for each in verdict.findings)
    caption, messages = _caption(len(members), columns), tuple(each.message for each in own)
    rows = tuple(members.values())
    return Matrix("enum", enum.name, enum.location, caption, rows, tuple(columns), messages)


def _column(verdict: Verdict, cells: Iterable[Cell]) -> Column:
    site = verdict.site
    acceptances = (f"{one.finding.message}; accepted by {one.by}" for one in verdict.acceptances)
    return Column(
        site.kind,
        site.name,
        site.location,
        verdict.status,
        verdict.reason,
        tuple(cells),
        site.scope,
        tuple(each.message for each in verdict.findings),
        tuple(acceptances),
        {each.name: each.location for each in reversed(site.entries) if each.name},
    )


def _caption(member_count: int, columns: Sequence[Column]) -> str:
    counts = Counter(column.state for column in columns)
    states = ", ".join(f"{counts[state]} {state}" for state in get_args(State) if counts[state])
    sizes = f"{counted(member_count, 'member')}, {counted(len(columns), 'site')}"
    return f"{sizes} ({states})" if states else sizes


def _member(checklist: Checklist, member: Enumerator) -> Member:
    if member.name in checklist.sentinels:
        return Member(member.name, member.value, "sentinel")
    if member.is_mask:
        return Member(member.name, member.value, "mask")
    is_first = checklist.required.get(member.key) == member
    return Member(member.name, member.value, "value" if is_first else "alias")


def _cells(checklist: Checklist, verdict: Verdict, names: Iterable[str]) -> Iterator[Cell]:
    def keys(names: Iterable[str]) -> set[Key]:
        return {checklist.key(name) for name in names if name in checklist.by_name}

    site = verdict.site
    handled = keys(verdict.handled)
    handled.update(key for entry in site.entries for key in checklist.keys_of(entry))
    reported = keys(verdict.reported)
    accepted, kept_out = keys(_accepted(verdict)), keys(site.kept_out)
    for name in names:
        key = checklist.key(name) if name in checklist.by_name else None
        if key in handled:
            yield "handled"
        elif key in reported:
            yield "reported"
        elif verdict.status == "unchecked" or site.open_ended:
            yield "unknown"
        elif key in accepted:
            yield "accepted"
        else:
            yield "missing" if key in checklist.required and key not in kept_out else "optional"


def _accepted(verdict: Verdict) -> Iterator[str]:
    yield from verdict.gaps if verdict.is_ignored else (*verdict.excused, *verdict.accepted)
    yield from (name for each in verdict.acceptances for name in each.finding.enumerators)

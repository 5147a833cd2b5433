"""A whole check: the analysis, compared with an earlier state if there is one."""

from pathlib import Path

from msgspec.structs import replace

from enumlint.check.analysis import Analysis, analyse
from enumlint.check.holding_back import held_back_without_a_change
from enumlint.check.policy import RuleFilter
from enumlint.guard.comparing import since_baseline, since_commit, snapshot
from enumlint.guard.listers import listers_of
from enumlint.guard.tracing import AffectedEnum, enums_in, possible_homes
from enumlint.model.enums import Enum
from enumlint.model.findings import Finding, Verdict
from enumlint.model.settings import Settings
from enumlint.rules.catalogue import RULE_IDS
from enumlint.rules.findings import keeping, with_condition
from enumlint.workspace.workspace import Workspace


def run_check(
    workspace: Workspace, only: list[str] | None = None, needs_every_site: bool = True
) -> Analysis:
    """`only` are some of the targets, for an answer that cannot wait for the others, or for git."""
    settings, scope = workspace.settings, workspace.scope

    def targets() -> list[str]:
        return only or (_with_dependents(workspace) if settings.dependents else scope.targets())

    if settings.since:
        analysis = since_commit(workspace, settings.since, targets, needs_every_site)
    elif settings.baseline:
        analysis = since_baseline(workspace, Path(settings.baseline), targets())
    elif only:
        analysis = analyse(workspace, only, seeks_other_sites=False)
    else:
        is_brief = not (needs_every_site or _asks_for_more(settings))
        analysis = snapshot(workspace, targets(), is_brief)
    return _as_asked_for(workspace, analysis)


def _asks_for_more(settings: Settings) -> bool:
    """Than the classes of site that every run reports."""
    is_declared = settings.strict or settings.complete_enums or settings.complete_calls
    return bool(is_declared) or not set(settings.select).isdisjoint(RULE_IDS)


def _as_asked_for(workspace: Workspace, analysis: Analysis) -> Analysis:
    """Without the files and rules that the user did not choose, and with finished messages."""
    settings, scope = workspace.settings, workspace.scope
    is_selected, wanted = RuleFilter(settings), set(analysis.paths)

    def is_wanted(path: str, enum: Enum | None) -> bool:
        is_own = settings.dependents and not scope.ownership.is_vendored(path)
        members = enum.enumerators if enum and is_own and scope.included([path]) else ()
        return scope.covers(path) or any(scope.covers(each.location.path) for each in members)

    def finished(verdict: Verdict) -> Verdict:
        verdict = held_back_without_a_change(verdict)
        verdict = keeping(verdict, filter(is_selected, verdict.findings), "the choice of rules")
        if not verdict.findings:
            return verdict
        found = (
            each if settings.single_config else with_condition(each) for each in verdict.findings
        )
        return replace(verdict, findings=tuple(map(_with_way_to_accept, found)))

    verdicts = (each for each in analysis.verdicts if is_wanted(each.site.path, each.site.enum))
    others = (
        each
        for each in filter(is_selected, analysis.other_findings)
        if is_wanted(each.location.path, each.site.enum if each.site else None)
        or (each.location.path in wanted and each.rule == "unchecked-site")
    )
    return replace(
        analysis,
        verdicts=list(map(finished, verdicts)),
        other_findings=list(map(_with_way_to_accept, others)),
        suggestions=[one for one in analysis.suggestions if is_wanted(one.location.path, one.enum)],
        inactive=[place for place in analysis.inactive if scope.covers(place.path)],
        vendored_files=0 if analysis.is_partial else len(scope.vendored()),
    )


def _with_way_to_accept(finding: Finding) -> Finding:
    if not finding.is_new or not finding.remedy:
        return finding
    return replace(finding, remedy=f"{finding.remedy}, or accept this with --add-ignores")


def _with_dependents(workspace: Workspace) -> list[str]:
    """The targets, and the project's own files that may hold a site of an enum in them."""
    project, scope = workspace.project, workspace.scope
    targets = scope.targets()
    homes = possible_homes(project, targets)
    enums = {*map(AffectedEnum, homes), *map(AffectedEnum.of, enums_in(workspace, homes))}
    others = (path for path in scope.candidates() if not scope.ownership.is_vendored(path))
    return sorted({*targets, *listers_of(project, enums, others)})

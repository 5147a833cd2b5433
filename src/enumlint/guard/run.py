"""A whole check: the analysis, compared with a commit or a baseline if there is one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from enumlint.check.analysis import Analysis, analyse
from enumlint.check.context import ProjectContext
from enumlint.check.policy import held_back_without_a_change, is_selected
from enumlint.guard import baseline
from enumlint.guard.baseline import tolerate
from enumlint.guard.breaks import Breaks
from enumlint.guard.commits import earlier_commits, edits_back_to, unchanged_since
from enumlint.guard.listers import listers_of
from enumlint.guard.new_findings import EARLIER, Guard, places, since, unaccepted
from enumlint.guard.past import Pairing, as_one, pasts_of
from enumlint.guard.state import State, state_of
from enumlint.guard.text_lists import lists_in_text
from enumlint.guard.tracing import AffectedEnum, Trace, enums_in, possible_homes, trace
from enumlint.model.enums import Enum
from enumlint.model.errors import InputError
from enumlint.model.findings import Finding, Verdict
from enumlint.model.names import counted
from enumlint.model.settings import Settings
from enumlint.model.sites import Site
from enumlint.project.git import Git
from enumlint.rules.catalogue import RULE_IDS
from enumlint.rules.findings import keeping, with_condition
from enumlint.workspace.workspace import Workspace


def run_check(
    workspace: Workspace, only: list[str] | None = None, needs_every_site: bool = True
) -> Analysis:
    """`only` are some of the targets, for an answer that cannot wait for the others, or for git."""
    settings, scope = workspace.settings, workspace.scope

    def targets() -> list[str]:
        """Naming them takes a look at every file."""
        return only or (_with_dependents(workspace) if settings.dependents else scope.targets())

    if settings.baseline:
        analysis = since_baseline(workspace, Path(settings.baseline), targets())
    elif only and not settings.since:
        analysis = analyse(workspace, only, seeks_other_sites=False)
    else:
        ref = settings.since
        traces, comparison = _since(workspace, ref) if ref else _since_head(workspace)
        reads_all = needs_every_site or (_asks_for_more(settings) and not settings.since)
        if settings.since and not reads_all and not any(each.edits for each in traces):
            analysis = Analysis(is_partial=True)
        else:
            workspace.scan_ahead()
            analysis = _with_traces(workspace, traces, targets(), reads_all)
        analysis = replace(analysis, comparison=comparison)
    return _as_asked_for(workspace, analysis)


def _asks_for_more(settings: Settings) -> bool:
    """Than the classes of site that every run reports."""
    is_declared = settings.strict or settings.complete_enums or settings.complete_calls
    return bool(is_declared) or not set(settings.select).isdisjoint(RULE_IDS)


def _as_asked_for(workspace: Workspace, analysis: Analysis) -> Analysis:
    """Without the files and rules that the user did not choose, and with finished messages."""
    settings, scope = workspace.settings, workspace.scope
    is_chosen, wanted = partial(is_selected, settings), set(analysis.paths)

    def is_wanted(path: str, enum: Enum | None) -> bool:
        is_own = settings.dependents and not scope.ownership.is_vendored(path)
        members = enum.enumerators if enum and is_own and scope.included([path]) else ()
        return scope.covers(path) or any(scope.covers(each.location.path) for each in members)

    def finished(verdict: Verdict) -> Verdict:
        verdict = held_back_without_a_change(verdict)
        verdict = keeping(verdict, filter(is_chosen, verdict.findings), "the choice of rules")
        if not (own := verdict.findings):
            return verdict
        found = own if settings.single_config else map(with_condition, own)
        return replace(verdict, findings=tuple(map(_with_way_to_accept, found)))

    verdicts = (each for each in analysis.verdicts if is_wanted(each.site.path, each.site.enum))
    others = (
        each
        for each in filter(is_chosen, analysis.other_findings)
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


def _since_head(workspace: Workspace) -> tuple[list[Trace], str]:
    """Nobody asked for this comparison, so it is no error if it cannot be made."""
    git = Git(workspace.project.tree.root)
    if workspace.settings.no_guard or not git.answer("rev-parse", "--verify", "--quiet", "HEAD:./"):
        return [], ""
    try:
        return _since(workspace, "HEAD")
    except InputError as error:
        return [], f"not compared with HEAD, because {error}"


def _since(workspace: Workspace, ref: str) -> tuple[list[Trace], str]:
    """What has changed since each earlier commit, and that in words."""
    project = workspace.project
    commits = earlier_commits(project.tree.root, ref)
    traces = [trace(workspace, edits_back_to(project, each)) for each in commits]
    earlier = " and ".join(each[:7] or "no commit yet" for each in commits)
    changed = counted(len(traces[0].edits), "file")
    return traces, f"compared the working tree with {ref} ({earlier}): {changed} changed"


def _with_traces(
    workspace: Workspace, traces: list[Trace], paths: list[str], reads_all: bool
) -> Analysis:
    """Unless it `reads_all`, it saves work on the files that the change cannot put at fault.

    With --since it passes over them. Without, it reads only their sites that can be reported.
    """
    project, keeps_old = workspace.project, not workspace.settings.since
    edited = set().union(*(each.files for each in traces))
    enums = {enum for each in traces for enum in each.enums}
    reached = edited.union(paths if reads_all else listers_of(project, enums, paths))
    is_brief, is_partial = keeps_old and not reads_all, not keeps_old and not reads_all
    workspace.in_brief = set(project.sources) - reached if is_brief else set()
    own = [name for name in paths if keeps_old or name in reached]

    def is_reached(site: Site) -> bool:
        return workspace.is_plain or any(each.reaches(site) for each in traces)

    read = workspace.scope.with_edited(own, edited) if edited else own
    analysis = analyse(workspace, read, is_wanted=is_reached if is_partial else lambda site: True)
    if edited or not keeps_old:
        analysis = _against_commits(workspace, analysis, traces, is_reached, edited)
    if _is_in_doubt(analysis) and not reads_all:
        return _with_traces(workspace, traces, paths, reads_all=True)
    return replace(analysis, paths=tuple(own), is_partial=is_partial, is_brief=is_brief)


def _is_in_doubt(analysis: Analysis) -> bool:
    """An unchecked site is a finding if no site at all can be checked, which takes them all."""
    verdicts = analysis.verdicts
    is_reported = any(each.findings for each in verdicts)
    return is_reported and all(each.status == "unchecked" for each in verdicts)


def _against_commits(
    workspace: Workspace,
    analysis: Analysis,
    traces: list[Trace],
    is_reached: Callable[[Site], bool],
    edited: set[str],
) -> Analysis:
    """The earlier state is read only for the sites that the change reaches."""
    reached = [each for each in analysis.verdicts if is_reached(each.site)]
    paths = [place.path for each in reached for place in each.site.places]
    paths += (each.location.path for each in analysis.other_findings)
    pairings = []
    for each in traces:
        with workspace.trying(each.edits):
            read = workspace.scope.with_edited(paths, each.files)
            before = analyse(workspace, read, is_wanted=is_reached)
        own = [one for one in before.verdicts if is_reached(one.site)]
        state = state_of(own, before.other_findings, each.earlier_enums)
        pairings.append(Pairing(state, reached, analysis.other_findings, each.present_enums))
    part, keeps_old = replace(analysis, verdicts=reached), not workspace.settings.since
    compared = compared_with(workspace, part, pairings, edited, keeps_old)
    new = iter(compared.verdicts)
    verdicts = [
        next(new) if is_reached(each.site) else each if keeps_old else keeping(each, (), EARLIER)
        for each in analysis.verdicts
    ]
    return replace(compared, verdicts=verdicts)


def since_baseline(workspace: Workspace, path: Path, paths: list[str]) -> Analysis:
    """A baseline does not say which files have changed, so all are read."""
    scope, state, wanted = workspace.scope, baseline.load(path), set(paths)
    analysis = analyse(workspace, paths)
    if not wanted.issuperset(record.path for record in state.records):
        # A record from another file is free to match only if that file no longer has the site.
        own = state_of(analysis.verdicts, analysis.other_findings).records
        kinds = {(each.kind, each.enum) for each in own}
        wanted |= {record.path for record in state.records if (record.kind, record.enum) in kinds}
        records = (each for each in state.records if scope.covers(each.path) or each.path in wanted)
        state = replace(state, records=tuple(records))
        wider = analyse(workspace, [name for name in scope.candidates() if name in wanted])
        analysis = replace(wider, paths=analysis.paths)
    pairing = pairing_with(state, workspace, analysis)
    analysis = compared_with(workspace, analysis, [pairing], None, keeps_old=False)
    analysis = replace(analysis, unneeded=pairing.unneeded(scope.covers))
    analysis = replace(analysis, comparison=f"compared the working tree with {path.name}")
    if state.baseline_format == baseline.VERSION:
        return analysis
    is_unchanged = unchanged_since(workspace.project.tree, path)
    kept = replace(analysis, verdicts=list(tolerate(state, analysis.verdicts, is_unchanged)))
    return replace(kept, tolerated=len(analysis.findings()) - len(kept.findings()))


def pairing_with(state: State, workspace: Workspace, analysis: Analysis) -> Pairing:
    """A baseline also knows the enums that have no site, since they may have twins or lists."""
    project, is_vendored = workspace.project, workspace.ownership.is_vendored
    paths = project.included_by(analysis.paths).intersection(project.sources)
    homes = {path for path in paths if project.summary(path).has_enum and not is_vendored(path)}
    enums = enums_in(workspace, homes)
    return Pairing(state, analysis.verdicts, analysis.other_findings, enums)


def compared_with(
    workspace: Workspace,
    analysis: Analysis,
    pairings: list[Pairing],
    edited: set[str] | None,
    keeps_old: bool,
) -> Analysis:
    """`edited` has the files that changed, where that is known."""
    by_state = (pasts_of(each, edited, workspace.project) for each in pairings)
    pasts, context = map(as_one, zip(*by_state, strict=True)), ProjectContext(workspace)
    guards = [Guard(*each, context) for each in zip(analysis.verdicts, pasts, strict=True)]
    verdicts = [since(each, pairings[0].state, keeps_old) for each in guards]
    quiet = (guard for guard, each in zip(guards, verdicts, strict=True) if not each.findings)
    others = (
        unaccepted(finding, [one for each in pairings if (one := each.earlier_record(index))], ())
        for index, finding in enumerate(analysis.other_findings, len(verdicts))
    )
    # During a merge, a break is new only if it is so against both sides.
    breaks, *other_sides = (Breaks(workspace, each) for each in pairings)
    broken = breaks.findings
    for side in other_sides:
        known = {(each.rule, each.location) for each in side.findings}
        broken = [each for each in broken if (each.rule, each.location) in known]
    kept = analysis.other_findings if keeps_old else filter(None, others)
    analysis = replace(analysis, verdicts=verdicts, other_findings=[*kept, *broken])
    analysis = replace(analysis, unguarded=len(breaks.unguarded))
    if workspace.settings.no_suggestions:
        return analysis
    in_text = lists_in_text(workspace, pairings[0].changes.values(), analysis)
    return replace(analysis, suggestions=[*places(quiet), *in_text, *breaks.suggestions.values()])

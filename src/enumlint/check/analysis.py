"""One way through the stages: from a workspace's files to a verdict on each site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from enumlint.check.context import ProjectContext
from enumlint.check.directives import Directives
from enumlint.check.merging import merged
from enumlint.check.policy import asked_for, held_back_in_tests, held_back_unchecked
from enumlint.model.facts import Facts, Failure
from enumlint.model.findings import Finding, Suggestion, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.sites import Site
from enumlint.registry import FEATURES
from enumlint.rules.findings import unchecked_file
from enumlint.rules.judge import Criteria, Demand
from enumlint.workspace.workspace import Workspace


class Analysis(Struct, frozen=True):
    verdicts: list[Verdict] = []
    other_findings: list[Finding] = []  # about a file or a directive rather than a site
    inactive: list[Location] = []
    paths: tuple[str, ...] = ()  # the files that it is about
    failed_files: int = 0
    vendored_files: int = 0
    unneeded: int = 0  # entries of the baseline
    unguarded: int = 0  # stable enums whose values the baseline lacks
    tolerated: int = 0  # findings that an older baseline could not know of
    comparison: str = ""  # what was compared with what, in words
    is_partial: bool = False  # only the files that a change reaches were read
    is_brief: bool = False  # only the sites that can be reported were read
    suggestions: list[Suggestion] = []

    def listed_verdicts(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.site.is_listed]

    def findings(self) -> list[Finding]:
        found = [finding for verdict in self.verdicts for finding in verdict.findings]
        return sorted(found + self.other_findings, key=attrgetter("location", "rule", "message"))


def analyse(
    workspace: Workspace,
    paths: Sequence[str],
    seeks_other_sites: bool = True,
    is_wanted: Callable[[Site], bool] = lambda site: True,
) -> Analysis:
    """Unless it `seeks_other_sites`, a printer is not compared with parsers in other files."""
    results = workspace.facts(paths)
    facts = {path: each for path, each in results.items() if isinstance(each, Facts)}
    directed = {path for path, each in facts.items() if each.directives}

    def needed(sites: Iterable[Site]) -> list[Site]:
        """A directive would seem unused without its site."""
        return [site for site in sites if site.path in directed or is_wanted(site)]

    read = [site for each in facts.values() for site in each.sites]
    sites = needed(_joined(workspace, set(paths), needed(read)))
    directives = Directives(facts, sites)
    context = ProjectContext(workspace, sites, paths if seeks_other_sites else None)
    verdicts, partly_checked = _judged(context, workspace, sites, directives)
    failures = {path: each.cause for path, each in results.items() if isinstance(each, Failure)}
    for folder, cause in workspace.project.tree.closed_folders.items():
        if workspace.scope.covers(folder) and workspace.scope.included([folder + "/"]):
            failures[folder] = f"it is a folder that cannot be listed ({cause})"
    return Analysis(
        verdicts,
        [*(unchecked_file(*failure) for failure in failures.items()), *directives.unused()],
        sorted({*partly_checked, *(place for each in facts.values() for place in each.inactive)}),
        tuple(paths),
        len(failures),
    )


def _joined(workspace: Workspace, paths: set[str], sites: list[Site]) -> Iterator[Site]:
    """Each feature completes its sites with what other files say."""
    by_feature, by_path = grouped((FEATURES[type(site)], site) for site in sites), defaultdict(list)
    for feature in dict.fromkeys(FEATURES.values()):
        completed = feature.join(by_feature[feature], workspace) if by_feature[feature] else ()
        for site in (*completed, *feature.discover(workspace, paths)):
            by_path[site.path].append(site)
    for neighbours in (by_path[path] for path in by_path if path in paths):
        yield from (one for one in neighbours if not FEATURES[type(one)].repeats(one, neighbours))


def _judged(
    context: ProjectContext, workspace: Workspace, sites: list[Site], directives: Directives
) -> tuple[list[Verdict], list[Location]]:
    policy, scope, settings = context.policy, workspace.scope, workspace.settings

    def demand(site: Site) -> Demand:
        is_declared = directives.declares_complete(site) or policy.declares_complete(site)
        return "strict" if settings.strict else "declared" if is_declared else ""

    def judge(site: Site) -> Verdict:
        workspace.stop_if_stale()
        criteria = Criteria(policy.checklist(site.enum), demand(site), context)
        return FEATURES[type(site)].judge(site, criteria)

    in_order = sorted(sites, key=lambda site: (site.location, site.kind))
    judged, partly_checked = merged(list(map(judge, in_order)), settings.strict)
    checked = (each.site.path for each in judged if each.status != "unchecked")
    is_asked_for = settings.strict or "unchecked-site" in settings.select
    reports_unchecked = is_asked_for or not any(map(scope.covers, checked))

    def finished(verdict: Verdict) -> Verdict:
        own = demand(verdict.site)
        verdict = asked_for(policy.apply(directives.apply(verdict)), own, settings)
        if scope.ownership.is_test(verdict.site.path):
            verdict = held_back_in_tests(verdict, own)
        return verdict if reports_unchecked or own else held_back_unchecked(verdict, scope)

    return list(map(finished, judged)), partly_checked

"""Lets each feature complete its sites with what other files say."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from enumlint.model.facts import Facts, Failure
from enumlint.model.sites import Site
from enumlint.model.variants import AS_GIVEN, Variant
from enumlint.registry import FEATURES
from enumlint.semantics.jobs import R, Task
from enumlint.workspace.workspace import Workspace


class WorkspaceLookup:
    def __init__(self, workspace: Workspace, paths: Collection[str]) -> None:
        self._workspace = workspace
        self.project = workspace.project
        self.ownership = workspace.scope.ownership
        self.paths = paths

    def facts(
        self, paths: Iterable[str], variant: Variant | None = None
    ) -> dict[str, Facts | Failure]:
        return self._workspace.facts(paths, variant)

    def ask(
        self, tasks: Mapping[str, Task[R]], variant: Variant = AS_GIVEN
    ) -> dict[str, R | Failure]:
        return self._workspace.ask(tasks, variant)

    def remembered(
        self,
        question: object,
        answer_type: type[R],
        work_out: Callable[[], R],
        rests_on: Callable[[], Iterable[str]] | None = None,
    ) -> R:
        return self._workspace.remembered(question, answer_type, work_out, rests_on)


def joined(workspace: Workspace, paths: Iterable[str], sites: list[Site]) -> list[Site]:
    lookup, by_feature, by_path = (
        WorkspaceLookup(workspace, set(paths)),
        defaultdict(list),
        defaultdict(list),
    )
    for site in sites:
        by_feature[FEATURES[type(site)]].append(site)
    completed = (site for feature, own in by_feature.items() for site in feature.join(own, lookup))
    for site in (*completed, *discovered(workspace, lookup.paths)):
        by_path[site.location.path].append(site)
    return [
        site
        for neighbours in by_path.values()
        for site in neighbours
        if not FEATURES[type(site)].repeats(site, neighbours)
    ]


def discovered(workspace: Workspace, paths: Collection[str]) -> list[Site]:
    lookup = WorkspaceLookup(workspace, paths)
    return [site for each in dict.fromkeys(FEATURES.values()) for site in each.discover(lookup)]

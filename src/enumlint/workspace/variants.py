"""Reads each file in the configurations that it needs, and gathers what they show."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from enumlint.model import limits
from enumlint.model.errors import log
from enumlint.model.facts import Facts, Failure
from enumlint.model.sites import Array, Site
from enumlint.model.variants import AS_GIVEN, Variant, VariantPlan
from enumlint.project.graph import Project
from enumlint.semantics.unit import Job
from enumlint.workspace.retries import Results, with_retries
from enumlint.workspace.tasks import ReadSites

_MOST_COMMANDS = limits.VARIANTS + 1
_Readings = dict[Variant, Facts | Failure]


def facts_in_every_variant(
    project: Project,
    paths: list[str],
    survey: Callable[[list[str], Variant], Results],
    run: Callable[[Iterable[Job[Facts]]], Results],
) -> dict[str, Facts | Failure]:
    readings: dict[str, _Readings] = defaultdict(dict)
    counts = {path: project.command_count(path) for path in paths}
    for path in (path for path in paths if counts[path] > _MOST_COMMANDS):
        log.warning("read %s with only the first %d of its commands", path, _MOST_COMMANDS)
    further = []
    for command in range(min(max(counts.values(), default=0), _MOST_COMMANDS)):
        own = [path for path in paths if command < counts[path]]
        for job, result in survey(own, Variant(command)).items():
            readings[job.path][Variant(command)] = result
            plan = result.plan if isinstance(result, Facts) else VariantPlan()
            for settings, lines in zip(plan.settings, plan.lines, strict=True):
                narrower = replace(job, task=ReadSites(), lines=lines)
                further.append(narrower.under(Variant(command, settings)))
    results = with_retries(project, further, run)
    by_variant = {(job.path, job.variant): result for job, result in results.items()}
    for job in further:
        readings[job.path][job.variant] = by_variant[job.path, job.variant]
    return {path: _gathered(each) for path, each in readings.items()}


def _gathered(readings: _Readings) -> Facts | Failure:
    first = readings[AS_GIVEN]
    if len(readings) == 1 and (isinstance(first, Failure) or not first.plan.unreached):
        return first
    read = {}
    for variant, result in readings.items():
        if isinstance(result, Failure):
            return _failure(variant, result)
        read[variant] = result
    real = {variant: each for variant, each in read.items() if not each.plan.replaces_first}
    sites: dict[tuple[Site, Variant | None], Site] = {}
    for variant, facts in real.items():
        for site in facts.sites:
            # What ties a loose array to its enum is read later, and may differ too.
            is_loose = isinstance(site, Array) and site.is_loose
            sites.setdefault((site, variant if is_loose else None), replace(site, variant=variant))
    inactive = set.intersection(*(set(each.inactive) for each in real.values()))
    unreached = {place for each in read.values() for place in each.plan.unreached}
    inactive |= unreached.intersection(site.location for site in sites.values())
    directives = dict.fromkeys(each for facts in real.values() for each in facts.directives)
    return Facts(tuple(sites.values()), tuple(directives), tuple(sorted(inactive)))


def _failure(variant: Variant, failure: Failure) -> Failure:
    if not variant.settings:
        return failure
    flags = " ".join(variant.arguments())
    return replace(failure, cause=f"with {flags}, {failure.cause}; --single-config leaves that out")

"""Reads a file again: in other configurations, and in more context while a site is unresolved."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec.structs import replace

from enumlint.model import limits
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.errors import log
from enumlint.model.facts import Facts, Failure
from enumlint.model.groups import reachable
from enumlint.model.locations import AS_GIVEN, Variant, VariantPlan
from enumlint.model.sites import Array, Site
from enumlint.project.flags import Flags
from enumlint.project.graph import Includes, Project
from enumlint.project.includes import is_stand_in
from enumlint.project.tree import UNIT_SUFFIXES
from enumlint.semantics.unit import Job
from enumlint.syntax.lexer import IDENTIFIER, decode, encode
from enumlint.workspace.tasks import ReadSites

_MOST_COMMANDS = limits.VARIANTS + 1
_Readings = dict[Variant, Facts | Failure]
_MOST_NAMES = 20
_PLAIN_MACRO = re.compile(rb"define[ \t]++(\w++)[ \t]")
_Job = Job[Facts]
Results = dict[_Job, Facts | Failure]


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
    for job, result in with_retries(project, further, run).items():
        readings[job.path][job.variant] = result
    return {path: _gathered(each) for path, each in readings.items()}


def _gathered(readings: _Readings) -> Facts | Failure:
    first = readings[AS_GIVEN]
    if len(readings) == 1 and (isinstance(first, Failure) or not first.plan.unreached):
        return first
    read = {}
    for variant, result in readings.items():
        if isinstance(result, Failure):
            flags = " ".join(variant.arguments())
            cause = f"with {flags}, {result.cause}; --single-config leaves that out"
            return replace(result, cause=cause) if flags else result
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


def with_retries(
    project: Project, jobs: list[_Job], run: Callable[[Iterable[_Job]], Results]
) -> Results:
    """For each of `jobs` in turn, the one that understood its file best."""
    best = [(job, _without_system_numbers(project, job, each)) for job, each in run(jobs).items()]
    doubtful = {at: facts for at, (_, facts) in enumerate(best) if isinstance(facts, Facts)}
    for how, retry in _RETRIES.items():
        doubtful = {at: one for at, one in doubtful.items() if _is_worth_a_retry(best[at][0], one)}
        wider = {job: at for at in doubtful if (job := retry(project, best[at][0], doubtful[at]))}
        for job, result in run(wider).items():
            at, outcome = wider[job], "no better"
            if isinstance(result, Facts) and _merit(result) > _merit(doubtful[at]):
                best[at], doubtful[at], outcome = (job, result), result, "better"
            log.info("retried %s %s: %s", job.path, how, outcome)
    return dict(best)


def _without_system_numbers(project: Project, job: _Job, facts: Facts | Failure) -> Facts | Failure:
    """A switch on `AF_INET` and `AF_UNIX` is about no enum. The system's text shows that."""
    if isinstance(facts, Failure) or facts.directives or job.search.use_system:
        return facts
    lost = {each: each.problem.undeclared for each in facts.sites if each.problem and not each.enum}
    if not any(lost.values()):
        return facts
    start = project.source_file_of(job.path) or job.start
    headers = _surely_installed(project, replace(job, start=start))
    numbers = set().union(*(_macros_in(project.tree.read(name)) for name in headers))
    numbers -= {word for name in headers for word in project.summary(name).enum_words}
    dropped = {site for site, names in lost.items() if names and numbers.issuperset(names)}
    return replace(facts, sites=tuple(each for each in facts.sites if each not in dropped))


def _surely_installed(project: Project, job: _Job) -> set[str]:
    """Not those that stand beside an absent header, since an #if may choose that one instead."""
    own, closure = _closure(project, job).keys(), _closure(project, _with_system(job))
    sure = own - {includer for includer, _ in project.absent_headers(own, job.flags, job.search)}
    reached = reachable(sure, lambda name: set(filter(None, closure.get(name, {}).values())) - own)
    return reached.intersection(_further_headers(project, job, _with_system(job)))


@lru_cache(maxsize=1024)
def _macros_in(header: bytes) -> set[str]:
    return set(map(decode, _PLAIN_MACRO.findall(header)))


def _is_worth_a_retry(job: _Job, facts: Facts) -> bool:
    """Inactive sites are no reason where other configurations bring them in."""
    are_reached = job.variant.settings or (facts.plan.settings and not facts.plan.unreached)
    return job.reads_includes and _doubts(facts) > (len(facts.inactive) if are_reached else 0)


def _undeclared(facts: Facts) -> list[str]:
    names = {name for site in facts.sites if site.problem for name in site.problem.undeclared}
    bases = (member.base for site in facts.sites for member in _doubtful_gaps(site))
    return sorted(names.union(*map(IDENTIFIER.findall, bases)))


def _doubtful_gaps(site: Site) -> list[Enumerator]:
    """The members that a site lacks, unless their unknown values make them aliases."""
    unknown = _unknown_members(site.enum) if site.enum else ()
    named = site.names if unknown else set()
    return [each for each in unknown if each.name not in named and not each.offset]


@lru_cache(maxsize=256)
def _unknown_members(enum: Enum) -> tuple[Enumerator, ...]:
    return tuple(each for each in enum.enumerators if each.value is None)


def _doubts(facts: Facts) -> int:
    problems = sum(site.problem.can_be_mended for site in facts.sites if site.problem)
    return len(facts.inactive) + problems + sum(bool(_doubtful_gaps(site)) for site in facts.sites)


def _merit(facts: Facts) -> tuple[int, int]:
    return sum(bool(site.enum) and not site.problem for site in facts.sites), -_doubts(facts)


def _closure(project: Project, job: _Job) -> dict[str, Includes]:
    return project.closure(job.start, job.flags, job.search)


def _further_headers(project: Project, job: _Job, wider: _Job) -> list[str]:
    """The readable files that only `wider` includes."""
    own = _closure(project, job)
    others = (name for name in _closure(project, wider) if name not in own)
    return [name for name in others if not project.summary(name).problem]


def _with_system(job: _Job) -> _Job:
    return replace(job, search=job.search._replace(use_system=True, sysroot=job.flags.sysroot))


def _if_it_declares(project: Project, job: _Job, wider: _Job, facts: Facts) -> _Job | None:
    """`wider` is worth a parse only if one of its further headers has an unresolved name."""
    names = [re.escape(encode(name)) for name in _undeclared(facts)[:_MOST_NAMES]]
    headers = map(project.tree.read, _further_headers(project, job, wider) if names else ())
    return wider if any(map(re.compile(b"|".join(names)).search, headers)) else None


def _through_includer(project: Project, job: _Job, _: Facts) -> _Job | None:
    includer = next(project.includers(job.path), None)
    return replace(job, start=includer) if includer else None


def _through_unit(project: Project, job: _Job, _: Facts) -> _Job | None:
    unit = project.source_file_of(job.path)
    return replace(job, start=unit) if unit and unit != job.start else None


def _without_prefixes(project: Project, job: _Job, facts: Facts) -> _Job | None:
    wider = replace(job, search=job.search._replace(drop_prefixes=True))
    return _if_it_declares(project, job, wider, facts)


def _with_system_headers(project: Project, job: _Job, facts: Facts) -> _Job | None:
    unit = None if job.start.endswith(UNIT_SUFFIXES) else project.source_file_of(job.path)
    jobs = (replace(job, start=start) for start in (job.start, unit) if start)
    wider = (_if_it_declares(project, each, _with_system(each), facts) for each in jobs)
    return next(filter(None, wider), None)


def _with_defining_header(project: Project, job: _Job, facts: Facts) -> _Job | None:
    """A build may supply the enum's header in ways that we cannot see, such as precompiled."""
    headers = project.headers_by_enumerator
    votes = Counter(header for name in _undeclared(facts) for header in headers[name])
    most = max(votes.values(), default=0)
    leaders = [header for header, count in votes.items() if count == most]
    if most < 2 or len(leaders) > 1 or leaders == [job.path] or is_stand_in(leaders[0]):
        return None
    if project.absent_headers(_closure(project, job), job.flags, job.search):
        return None  # the enum is likelier to be in one of those, and this one a namesake
    return replace(job, flags=job.flags.overridden_by(Flags(forced_includes=(f'"{leaders[0]}"',))))


_RETRIES: dict[str, Callable[[Project, _Job, Facts], _Job | None]] = {
    "through a file that includes it": _through_includer,
    "through a translation unit": _through_unit,
    "without the prefixes of its includes": _without_prefixes,
    "with the system's headers": _with_system_headers,
    "with the header that declares its names": _with_defining_header,
}

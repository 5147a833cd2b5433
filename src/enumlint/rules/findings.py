"""Makes a finding, narrows it to some of its members, or takes it from a verdict."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from enumlint.model.findings import NAMES, Finding, Related, Severity, Silenced, Verdict
from enumlint.model.locations import Location
from enumlint.model.names import NAME_TABLE_ECHO, echo_share, listed, squash
from enumlint.model.sites import Entry, Site
from enumlint.rules.catalogue import REMEDIES
from enumlint.syntax.preprocessor import all_of

_MOST_CONDITIONS = 6


def finding(
    rule: str,
    site: Site,
    fact: str,
    names: Sequence[str] = (),
    *details: str,
    severity: Severity = "warning",
    entry: Entry | None = None,
    related: Iterable[Related] = (),
) -> Finding:
    """It sits on `entry`, or else on the site's head. Empty details are left out."""
    related, place = tuple(related), entry or site
    if site.enum and not related:
        related = (Related(site.enum.location, f"{site.enum.name} is declared here"),)
    found = Finding(rule, severity, place.location, fact, REMEDIES[rule], site, tuple(names))
    return replace(found, related=related, details=tuple(filter(None, details)), end=place.end)


def with_details(found: Finding, *details: str) -> Finding:
    return replace(found, details=(*found.details, *details))


def why_reported(reason: str) -> str:
    """A verdict's reason, without the label before its colon."""
    return f"this is reported because {reason.partition(': ')[2] or reason}"


def narrowed(found: Finding, excused: Collection[str]) -> Finding | None:
    """`found` without the excused members; None if it had no others."""
    names = tuple(name for name in found.enumerators if name not in excused)
    if names == found.enumerators:
        return found
    related = tuple(each for each in found.related if each.message.partition(" ")[0] not in excused)
    return replace(found, enumerators=names, related=related) if names else None


def with_names(found: Finding, names: tuple[str, ...]) -> Finding:
    """`found`, about further members too."""
    if NAMES not in found.fact or found.rule == "array-mismatch":
        others = [name for name in names if name not in found.enumerators]
        found = with_details(frozen(found), f"other configurations affect {listed(others)} too")
    return replace(found, enumerators=names)


def frozen(found: Finding) -> Finding:
    """Its words stay as they are when it gets further members."""
    return replace(found, fact=found.filled(found.fact), details=tuple(found.notes))


def keeping(
    verdict: Verdict, kept: Iterable[Finding], by: str, is_accepted: bool = True
) -> Verdict:
    """`kept` are its findings that remain, whole or narrowed."""
    kept = tuple(kept)
    if kept == verdict.findings:
        return verdict
    remaining = {(each.rule, each.location): each.enumerators for each in kept}
    silenced = []
    for finding in verdict.findings:
        names = remaining.get((finding.rule, finding.location))
        if names is None:
            silenced.append(Silenced(by, finding, is_accepted))
        elif names and (dropped := narrowed(finding, names)):
            silenced.append(Silenced(by, dropped, is_accepted))
    return replace(verdict, findings=kept, silenced=(*verdict.silenced, *silenced))


def without_gaps(verdict: Verdict, excused: Collection[str]) -> tuple[Finding, ...]:
    """Its findings, of which those on gaps are narrowed."""
    rule = verdict.site.gap_rule
    found = (narrowed(each, excused) if each.rule == rule else each for each in verdict.findings)
    return tuple(filter(None, found))


def excusing(verdict: Verdict, names: Collection[str], by: str) -> Verdict:
    return keeping(verdict, filter(None, (narrowed(each, names) for each in verdict.findings)), by)


def with_condition(found: Finding) -> Finding:
    """Says under which #if it holds. Call it last, once its members are final."""
    if not (site := found.site):
        return found
    members = {each.name: each.conditions for each in site.enum.enumerators} if site.enum else {}
    circumstances, by_condition = dict(found.circumstances), defaultdict(list)
    for name in found.enumerators or [""]:
        terms = members.get(name) or (circumstances.get(name, ""),)
        by_condition[all_of(each for each in terms if each not in site.conditions)].append(name)
    if len(by_condition) == 1:
        shared = condition = all_of([*site.conditions, *by_condition])
    else:
        options = (f"({each})" if " and " in each else each for each in by_condition)
        shared = all_of(site.conditions)
        condition = all_of([*site.conditions, "" if "" in by_condition else " or ".join(options)])
        own = [f"for {listed(names)}, only when {at}" for at, names in by_condition.items() if at]
        found = with_details(found, *own[:_MOST_CONDITIONS])
    fact = f"{found.fact} when {shared}" if shared else found.fact
    return replace(found, fact=fact, condition=condition)


def unchecked(site: Site, is_reported: bool) -> Verdict:
    problem = site.problem.message if site.problem else "part of its enum could not be read"
    findings = (unchecked_finding(site, problem),) if is_reported else ()
    return Verdict(site, "unchecked", problem, findings=findings)


def would_be_judged(site: Site) -> bool:
    """Whether an unresolved site would have been held to be complete, as far as can be told."""
    traits = site.traits()
    if (site.problem and not site.problem.can_be_mended) or site.open_ended or site.does_work():
        return False
    if traits.form == "binding" or not site.entries:
        return True
    pairs = [(entry.name, entry.text) for entry in site.entries if entry.name]
    if traits.is_searched and not all(each.result for each in site.entries):
        # Wide records of other things (menu items, callbacks) often echo loosely.
        pairs = [(name, text) for name, text in pairs if squash(text or "") == squash(name)]
    fewest = 2 if traits.takes_any_value else 3
    return len(pairs) >= fewest and echo_share(pairs) >= NAME_TABLE_ECHO


def unchecked_finding(site: Site, problem: str) -> Finding:
    return finding("unchecked-site", site, f"{site.describe()} was not checked: {problem}")


def unchecked_file(path: str, problem: str) -> Finding:
    fact = f"this file was not checked: {problem}"
    return Finding("unchecked-site", "warning", Location(path), fact, "")

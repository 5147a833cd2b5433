"""unchecked-site: what could not be checked."""

from enumlint.model.findings import Finding, Verdict
from enumlint.model.locations import Location
from enumlint.model.names import NAME_TABLE_ECHO, echo_share, squash
from enumlint.model.sites import Site
from enumlint.rules.findings import finding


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

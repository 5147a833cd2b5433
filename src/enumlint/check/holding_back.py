"""The findings that are held back unless the user asks for them."""

from collections.abc import Collection

from msgspec.structs import replace

from enumlint.model.findings import Verdict
from enumlint.model.settings import Settings
from enumlint.model.sites import Site
from enumlint.project.scope import Scope
from enumlint.rules.decision import Demand
from enumlint.rules.findings import keeping


def held_back_in_tests(verdict: Verdict, demand: Demand) -> Verdict:
    """A test or an example keeps only what is wrong whatever was meant, and gaps in bindings."""
    kept = tuple(
        each
        for each in verdict.findings
        if demand or each.severity == "error" or each.rule in ("missing-binding", "unchecked-site")
    )
    if kept == verdict.findings:
        return verdict
    if verdict.gaps and not kept:
        verdict = replace(verdict, reason="test: a test or an example lists what it needs")
    verdict = keeping(verdict, kept, "the default for tests and examples", is_accepted=False)
    return replace(verdict, evidence=("test", *verdict.evidence))


def asked_for(verdict: Verdict, demand: Demand, settings: Settings) -> Verdict:
    """What the user demands, or selects by its rule's name, needs no change to be reported."""
    if not any(each.needs_change for each in verdict.findings):
        return verdict
    findings = (
        replace(each, needs_change=False)
        if (demand or each.rule in settings.select) and not each.is_doubtful
        else each
        for each in verdict.findings
    )
    return replace(verdict, findings=tuple(findings))


def held_back_without_a_change(verdict: Verdict) -> Verdict:
    kept = (each for each in verdict.findings if each.is_new or not each.needs_change)
    return keeping(verdict, kept, "the default for code that has not changed", is_accepted=False)


def held_back_unchecked(
    verdicts: list[Verdict], declared: Collection[Site], scope: Scope, settings: Settings
) -> list[Verdict]:
    """The summary counts every unchecked site. One is a finding only where it surely matters."""
    is_asked_for = settings.strict or "unchecked-site" in settings.select
    checked = (each.site.path for each in verdicts if each.status != "unchecked")
    if is_asked_for or not any(map(scope.covers, checked)):
        return verdicts

    def matters(site: Site) -> bool:
        is_failure = bool(site.problem and site.problem.is_failure)
        return is_failure or site in declared or site.path in scope.paths

    return [
        keeping(each, (), "the default for unchecked sites", is_accepted=False)
        if each.status == "unchecked" and not matters(each.site)
        else each
        for each in verdicts
    ]

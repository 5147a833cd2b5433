"""Turns the tiling checks' violations into verdicts."""

from enumlint.model.findings import Finding, Related, Verdict
from enumlint.model.names import listed
from enumlint.model.sites import Site
from enumlint.rules.judge import Terms
from enumlint.rules.unchecked import unchecked
from enumlint.tiling import checks
from enumlint.tiling.checks import Violation
from enumlint.tiling.model import CallSite, KeyDeclaration, KeySite, TilingSite

_NO_DECLARATION = "no ASCENDC_TPL_ARGS_DECL is in this file or its includes; add a folder with -I"


def judge_tiling(site: TilingSite, terms: Terms) -> Verdict:
    if site.problem:
        return unchecked(site, is_reported=True)
    if isinstance(site, CallSite):
        return _judge_call(site)
    assert isinstance(site, KeySite)
    return _judge_key(site, terms.demand == "strict")


def _judge_key(site: KeySite, is_strict: bool) -> Verdict:
    declaration = next(iter(site.declarations), None)
    violations = [
        Violation("tiling-malformed", fault.location, fault.message, fault.names, fault.severity)
        for fault in site.faults
    ]
    if declaration and site.declares:
        violations += checks.check_declaration(declaration)
    if declaration and site.selection:
        violations += checks.check_selection(declaration, site.selection)
        if is_strict:
            violations += checks.check_unselected(declaration, site.selection)
    unknown = f"{listed(site.unknown, 3)} could not be expanded" if site.unknown else ""
    return _verdict(site, declaration, violations, unknown)


def _judge_call(site: CallSite) -> Verdict:
    call, declarations = site.call, site.declarations
    # Of several keys that the includes declare, #if may choose any.
    readings = [(each, list(checks.check_call(each, call))) for each in declarations]
    declaration, violations = min(readings, key=lambda each: len(each[1]), default=(None, []))
    is_open = call.is_open or (declaration and declaration.known_prefix is not None)
    unknown = "a macro from an absent header hides the number of parameters" if is_open else ""
    return _verdict(site, declaration, violations, unknown)


def _verdict(
    site: Site, declaration: KeyDeclaration | None, violations: list[Violation], unknown: str
) -> Verdict:
    related: tuple[Related, ...] = ()
    if declaration and declaration.location.path != site.location.path:
        related = (
            Related(declaration.location, f"the key of {declaration.name} is declared here"),
        )
    findings = tuple(
        dict.fromkeys(
            Finding(rule, severity, location, message, site, tuple(names), related)
            for rule, location, message, names, severity in violations
        )
    )
    if findings:
        return Verdict(site, "partial", "it is faulty", findings=findings)
    if declaration is None:
        return Verdict(site, "unchecked", _NO_DECLARATION)
    if unknown:
        return Verdict(site, "partial", f"read only in part: {unknown}")
    return Verdict(site, "complete", "it agrees with its declaration")

"""Findings as diagnostics, notes on the enumerators that they are about, and hints."""

from collections.abc import Iterable, Sequence

from lsprotocol import types

from enumlint.model.changes import Suggestion
from enumlint.model.findings import Finding, Related, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.names import counted, listed
from enumlint.report.view import printable
from enumlint.server.places import Places
from enumlint.server.session import Session

_SOURCE = "enumlint"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_MOST_RELATED = 30


def diagnostic_of(finding: Finding, places: Places) -> types.Diagnostic:
    return types.Diagnostic(
        range=places.range(finding.location, places.view.end(finding)),
        message="\n".join(map(printable, (finding.message, *finding.notes))),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=_SOURCE,
        related_information=_related(finding.all_related, places),
    )


def _related(notes: Sequence[Related], places: Places) -> list[types.DiagnosticRelatedInformation]:
    return [
        types.DiagnosticRelatedInformation(places.location(each.location), printable(each.message))
        for each in notes[:_MOST_RELATED]
    ]


def gaps_by_member(verdicts: Iterable[Verdict]) -> dict[tuple[Location, str], list[Finding]]:
    """For each member, at its declaration, the findings on the sites that lack it."""
    return grouped(
        ((enum.members[name].location, name), finding)
        for verdict in verdicts
        if (enum := verdict.site.enum)
        for finding in verdict.findings
        for name in finding.enumerators
        if name in enum.members and name in verdict.gaps
    )


def _note_on(
    place: Location, name: str, findings: list[Finding], places: Places
) -> types.Diagnostic:
    related = [Related(each.location, each.site.describe()) for each in findings if each.site]
    verb = "lacks" if len(related) == 1 else "lack"
    sites = listed([each.message for each in related], most=3)
    is_written_here = places.view.line(place)[place.column - 1 :].startswith(name)
    end = (place.line, place.column + len(name)) if is_written_here else None
    return types.Diagnostic(
        range=places.range(place, end),
        message=printable(f"{counted(len(related), 'site')} {verb} {name}: {sites}"),
        severity=types.DiagnosticSeverity.Information,
        source=_SOURCE,
        related_information=_related(related, places),
    )


def _hint(suggestion: Suggestion, places: Places) -> types.Diagnostic:
    return types.Diagnostic(
        range=places.range(suggestion.location),
        message=printable(suggestion.message),
        severity=types.DiagnosticSeverity.Hint,
        source=_SOURCE,
    )


def diagnostics_by_file(session: Session, places: Places) -> dict[str, list[types.Diagnostic]]:
    """Only an open file gets notes, so that no fault is listed twice among a project's."""
    found = grouped((each.location.path, diagnostic_of(each, places)) for each in session.findings)
    for (place, name), lacking in sorted(gaps_by_member(session.verdicts).items()):
        if place.path in places.opened:
            found[place.path].append(_note_on(place, name, lacking, places))
    for suggestion in session.suggestions:
        found[suggestion.location.path].append(_hint(suggestion, places))
    return found

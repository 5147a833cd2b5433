"""Findings as diagnostics, at the client's own paths and in its unit of columns."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from enumlint.model.findings import Finding, Related, Suggestion, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location, Position
from enumlint.model.names import counted, listed
from enumlint.project.graph import Project
from enumlint.report.view import View, printable
from enumlint.server.session import Session
from enumlint.syntax.lexer import IDENTIFIER

_SOURCE = "enumlint"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_MOST_RELATED = 30


class Buffer(NamedTuple):
    uri: str
    version: int | None
    data: bytes | None  # None once it is closed


class Places:
    def __init__(
        self, project: Project, folder: Path, opened: Mapping[str, Buffer], codec: PositionCodec
    ) -> None:
        """`opened` has the open files by their paths. `folder` may lead through a link."""
        self.view = View(project)
        self.opened = {project.tree.name_of(path): each for path, each in opened.items()}
        self._folder, self._real_folder = folder, folder.resolve()
        self._codec = codec

    def uri(self, name: str) -> str:
        if name in self.opened:
            return self.opened[name].uri
        path = self.view.project.tree.root / name
        if path.is_relative_to(self._real_folder):
            path = self._folder / path.relative_to(self._real_folder)
        return from_fs_path(str(path)) or ""

    def document(self, name: str) -> types.OptionalVersionedTextDocumentIdentifier:
        version = self.opened[name].version if name in self.opened else None
        return types.OptionalVersionedTextDocumentIdentifier(self.uri(name), version)

    def position(self, place: Location) -> types.Position:
        before = self.view.line(place)[: place.column - 1].ljust(place.column - 1)
        return types.Position(place.line - 1, self._codec.client_num_units(before))

    def range(self, start: Location, end: Position | None = None) -> types.Range:
        last = Location(start.path, *(end or self.view.line_end(start)))
        return types.Range(self.position(start), self.position(last))

    def word_at(self, name: str, position: types.Position) -> tuple[Location, str] | None:
        """Where it starts, and the word."""
        line = self.view.line(Location(name, position.line + 1))
        for word in IDENTIFIER.finditer(line):
            start, end = (self._codec.client_num_units(line[:at]) for at in word.span())
            if start <= position.character <= end:
                return Location(name, position.line + 1, word.start() + 1), word[0]
        return None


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
    related = []
    for each in notes[:_MOST_RELATED]:
        place = types.Location(places.uri(each.location.path), places.range(each.location))
        related.append(types.DiagnosticRelatedInformation(place, printable(each.message)))
    return related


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

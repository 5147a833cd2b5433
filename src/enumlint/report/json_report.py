"""The `json` format. Its fields are a public interface: add, never rename."""

import json

from enumlint.check.analysis import Analysis
from enumlint.model.changes import Suggestion
from enumlint.model.findings import Finding, Verdict
from enumlint.model.locations import Location
from enumlint.report.view import View
from enumlint.syntax.conditions import all_of

VERSION = 1


def render(view: View) -> str:
    listed = view.analysis if view.lists_sites else Analysis()
    return as_json(
        findings=[_finding(view, finding) for finding in view.findings],
        suggestions=[_suggestion(view, each) for each in view.analysis.suggestions],
        sites=[_site(view, verdict) for verdict in listed.listed_verdicts()],
        inactive=[place_fields(view, location) for location in listed.inactive],
    )


def as_json(**fields: object) -> str:
    return json.dumps({"version": VERSION, **fields}, indent=2) + "\n"


def place_fields(view: View, location: Location) -> dict[str, object]:
    return {"path": view.path(location.path), "line": location.line, "column": location.column}


def _finding(view: View, finding: Finding) -> dict[str, object]:
    site = finding.site
    end_line, end_column = view.end(finding)
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "notes": finding.notes,
        **place_fields(view, finding.location),
        "end_line": end_line,
        "end_column": end_column,
        "enum": site.enum.name if site and site.enum else None,
        "site": site.name if site else None,
        "enumerators": finding.enumerators,
        "fixable": finding in view.fixable,
        **_condition(finding.condition),
        "related": [
            {**place_fields(view, related.location), "message": related.message}
            for related in finding.all_related
        ],
    }


def _suggestion(view: View, suggestion: Suggestion) -> dict[str, object]:
    return {
        "kind": suggestion.kind,
        "path": view.path(suggestion.location.path),
        "line": suggestion.location.line,
        "enum": suggestion.enum.name,
        "enumerators": suggestion.enumerators,
        "message": suggestion.message,
    }


def _site(view: View, verdict: Verdict) -> dict[str, object]:
    site = verdict.site
    return {
        "kind": site.kind,
        "name": site.name,
        **place_fields(view, site.location),
        "enum": site.enum.name if site.enum else None,
        "status": verdict.status,
        "missing": verdict.gaps,
        "reason": verdict.reason,
        "evidence": verdict.evidence,
        **_condition(all_of(site.conditions)),
    }


def _condition(condition: str) -> dict[str, str]:
    return {"condition": condition} if condition else {}

"""The `json` formats. Their fields are a public interface: add, never rename."""

import json

from msgspec.structs import asdict

from enumlint.check.analysis import Analysis
from enumlint.model.findings import Finding, Suggestion, Verdict
from enumlint.model.locations import Location
from enumlint.model.matrix import Matrix
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.coverage.like import Place
from enumlint.report.view import View
from enumlint.syntax.preprocessor import all_of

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


def render_coverage(coverage: Coverage, view: View) -> str:
    unchecked = [
        {**place_fields(view, place), "name": name, "reason": reason}
        for place, name, reason in coverage.unchecked
    ]
    return as_json(enums=[_matrix(each, view) for each in coverage.matrices], unchecked=unchecked)


def _matrix(matrix: Matrix, view: View) -> dict[str, object]:
    rows = slice(None) if matrix.focus is None else slice(matrix.focus, matrix.focus + 1)
    names = [member.name for member in matrix.members[rows]]
    return {
        "kind": matrix.kind,
        "name": matrix.name,
        **place_fields(view, matrix.location),
        "enumerators": list(map(asdict, matrix.members[rows])),
        "sites": [
            {
                "kind": column.kind,
                "name": column.name,
                **place_fields(view, column.location),
                "status": column.status,
                "reason": column.reason,
                "reported": bool(column.messages),
                "messages": column.messages,
                "cells": dict(zip(names, column.cells[rows], strict=True)),
            }
            for column in matrix.columns
        ],
    }


def like_as_json(places: list[Place], view: View) -> str:
    rows = [{"path": view.path(at.path), "line": at.line, "name": name} for at, name in places]
    return as_json(places=rows)

"""Coverage as data. Its fields are a public interface: add, never rename."""

from msgspec.structs import asdict

from enumlint.model.matrix import Matrix
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.json_report import as_json, place_fields
from enumlint.report.view import View


def render(coverage: Coverage, view: View) -> str:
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

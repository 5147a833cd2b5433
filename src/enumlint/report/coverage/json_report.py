"""Coverage as data. Its fields are a public interface: add, never rename."""

import json

from enumlint.model.matrix import Matrix
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.json_report import VERSION, place_fields
from enumlint.report.view import View


def render(coverage: Coverage, view: View) -> str:
    report = {
        "version": VERSION,
        "enums": [_matrix(matrix, view) for matrix in coverage.matrices],
        "unchecked": [
            {**place_fields(view, place), "name": name, "reason": reason}
            for place, name, reason in coverage.unchecked
        ],
    }
    return json.dumps(report, indent=2) + "\n"


def _matrix(matrix: Matrix, view: View) -> dict[str, object]:
    rows = slice(None) if matrix.focus is None else slice(matrix.focus, matrix.focus + 1)
    return {
        "kind": matrix.kind,
        "name": matrix.name,
        **place_fields(view, matrix.location),
        "enumerators": [
            {"name": member.name, "value": member.value, "role": member.role}
            for member in matrix.members[rows]
        ],
        "sites": [
            {
                "kind": column.kind,
                "name": column.name,
                **place_fields(view, column.location),
                "status": column.status,
                "reason": column.reason,
                "reported": bool(column.messages),
                "messages": column.messages,
                "cells": {
                    member.name: cell
                    for member, cell in zip(matrix.members[rows], column.cells[rows], strict=True)
                },
            }
            for column in matrix.columns
        ],
    }

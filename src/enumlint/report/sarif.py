"""SARIF 2.1.0."""

import json
from urllib.parse import quote

from enumlint.model.findings import Finding
from enumlint.model.locations import Location, Position
from enumlint.report.view import View, printable
from enumlint.rules.catalogue import RULE_IDS, explanations

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MARKUP = str.maketrans({mark: f"\\{mark}" for mark in "\\[]"} | {"{": "{{", "}": "}}"})


def render(view: View) -> str:
    from importlib import metadata  # slow to import, and every run loads this module

    rules = [_rule(rule) for rule in RULE_IDS]
    driver = {"name": "enumlint", "version": metadata.version("enumlint"), "rules": rules}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(view, finding) for finding in view.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: str) -> dict[str, object]:
    summary, text = explanations()[rule]
    return {
        "id": rule,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": summary},
        "help": {"text": text, "markdown": text},
    }


def _result(view: View, finding: Finding) -> dict[str, object]:
    related = list(enumerate(finding.all_related, 1))
    # Readers show a related location only if the message links to it.
    links = "".join(f" [{_plain(each.message)}]({number})." for number, each in related)
    notes = "".join(f" Note: {_plain(each)}." for each in finding.notes)
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "ruleIndex": RULE_IDS.index(finding.rule),
        "level": finding.severity,
        "message": {"text": f"{_plain(finding.message)}.{notes}{links}"},
        "locations": [_location(view, finding.location, view.end(finding))],
        "relatedLocations": [
            {
                "id": number,
                "message": {"text": _plain(each.message)},
                **_location(view, each.location, view.line_end(each.location)),
            }
            for number, each in related
        ],
    }
    if finding in view.fixes:
        result["fixes"] = [_fix(view, finding)]
    return result


def _fix(view: View, finding: Finding) -> dict[str, object]:
    replacements = [
        {"deletedRegion": _region(at, (at.line, at.column)), "insertedContent": {"text": text}}
        for at, text in view.fixes[finding]
    ]
    change = {"artifactLocation": _artifact(view, finding.location), "replacements": replacements}
    return {"description": {"text": "Add the missing entries"}, "artifactChanges": [change]}


def _plain(text: str) -> str:
    """Brackets would make a link of text from the source, and braces a placeholder."""
    return printable(text).translate(_MARKUP)


def _artifact(view: View, location: Location) -> dict[str, str]:
    return {"uri": quote(view.repository_path(location.path), errors="surrogateescape")}


def _region(start: Location, end: Position) -> dict[str, int]:
    return {
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end[0],
        "endColumn": end[1],
    }


def _location(view: View, location: Location, end: Position) -> dict[str, object]:
    region = _region(location, end)
    return {"physicalLocation": {"artifactLocation": _artifact(view, location), "region": region}}

"""The formats that services read: SARIF 2.1.0, GitHub Actions and GitLab Code Quality."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from enumlint.model.findings import Finding
from enumlint.model.groups import grouped
from enumlint.model.locations import Location, Position
from enumlint.report.view import View, printable
from enumlint.rules.catalogue import RULE_IDS, explanations

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MARKUP = str.maketrans({mark: f"\\{mark}" for mark in "\\[]"} | {"{": "{{", "}": "}}"})
_MOST_SHOWN = 10  # warnings of one step, and as many notices
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_SEVERITIES = {"warning": "minor", "error": "major"}


def sarif(view: View) -> str:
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


def github(view: View) -> str:
    notices = (
        _annotation(view, "notice", "suggestion", each.location, each.message)
        for each in view.analysis.suggestions[:_MOST_SHOWN]
    )
    return _warnings(view) + "".join(notices)


def _warnings(view: View) -> str:
    by_site = grouped(((each.site or each).location, each) for each in view.findings).values()
    firsts, repeats = [own[0] for own in by_site], [each for own in by_site for each in own[1:]]
    arrivals = list(_arrivals(view))
    own, rest = ([_command(view, each) for each in group] for group in (firsts, repeats))
    if len(own) + len(arrivals) <= _MOST_SHOWN:
        return "".join([*own, *arrivals, *rest])
    # The last warning that GitHub shows names every site that gets none.
    shown = arrivals[: _MOST_SHOWN // 3]
    room = _MOST_SHOWN - len(shown) - 1
    if len(own) > room + 1:
        first, *others = firsts[room:]
        places = ", ".join(_place(view, each) for each in others)
        own[room] = _command(view, first, f"{first.message}. Also see {places}")
    return "".join([*shown, *own, *arrivals[len(shown) :], *rest])


def _arrivals(view: View) -> Iterator[str]:
    """Annotates each new enumerator's line, since a pull request shows only changed lines."""
    broken: dict[tuple[str, int], list[tuple[Location, Finding]]] = defaultdict(list)
    for finding in view.findings:
        by_line = {each.location.line: each.location for each in reversed(finding.arrivals)}
        for place in by_line.values():
            broken[place.path, place.line].append((place, finding))
    for _, group in sorted(broken.items()):
        message = "\n".join(f"{_place(view, finding)}: {finding.message}" for _, finding in group)
        place, first = group[0]
        yield _annotation(view, first.severity, first.rule, place, message)


def _place(view: View, finding: Finding) -> str:
    return f"{view.repository_path(finding.location.path)}:{finding.location.line}"


def _command(view: View, finding: Finding, message: str = "") -> str:
    message = message or "\n".join([finding.message, *finding.notes])
    return _annotation(view, finding.severity, finding.rule, finding.location, message)


def _annotation(view: View, level: str, title: str, place: Location, message: str) -> str:
    path = printable(view.repository_path(place.path).translate(_IN_PROPERTY))
    properties = f"file={path},line={place.line},col={place.column},title=enumlint {title}"
    return f"::{level} {properties}::{printable(message.translate(_IN_MESSAGE))}\n"


def gitlab(view: View) -> str:
    entries, seen = [], Counter[str]()
    for finding in view.findings:
        path, site = view.repository_path(finding.location.path), finding.site
        # Reports are compared across branches, so a line number must not be part of this.
        name = site and (site.scope, site.name)
        identity = ascii((path, finding.rule, name, finding.enumerators))
        seen[identity] += 1
        entries.append(
            {
                "description": printable(finding.message),
                "check_name": finding.rule,
                "fingerprint": hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": path, "lines": {"begin": finding.location.line}},
            }
        )
    return json.dumps(entries, indent=2) + "\n"

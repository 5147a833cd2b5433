"""A GitLab Code Quality report."""

import hashlib
import json
from collections import Counter

from enumlint.report.view import View, printable

_SEVERITIES = {"warning": "minor", "error": "major"}


def render(view: View) -> str:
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

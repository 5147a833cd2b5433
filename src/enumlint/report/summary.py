"""The lines that end a run, and say what it could not check."""

from collections import Counter
from collections.abc import Iterator

from enumlint.check.analysis import Analysis
from enumlint.model.names import counted

_MOST_HEADERS = 2


def closing_notes(analysis: Analysis) -> Iterator[str]:
    if analysis.comparison:
        yield analysis.comparison
    if analysis.is_brief:
        yield "read only the sites that can give a finding; `enumlint coverage` reads them all"
    if analysis.unneeded:
        entries = counted(analysis.unneeded, "baseline entry", "baseline entries")
        yield f"{entries} no longer needed; run --prune-baseline"
    if analysis.unguarded:
        enums = counted(analysis.unguarded, "stable enum")
        yield f"the baseline lacks the values of {enums}; --prune-baseline adds them"
    if analysis.tolerated:
        findings = counted(analysis.tolerated, "finding")
        yield f"hid {findings} that an older enumlint did not report; run --update-baseline"


def summary_line(analysis: Analysis) -> str:
    states = Counter(verdict.status for verdict in analysis.listed_verdicts())
    files = counted(len(analysis.paths), "file")
    if analysis.is_partial:
        files += " that the change can affect"
    sites = counted(len(analysis.listed_verdicts()), "site")
    parts = [
        f"{counted(len(analysis.findings()), 'finding')} in {files}",
        f"{sites}: {states['complete']} complete, "
        f"{states['partial']} partial, {states['unchecked']} unchecked{_wanted_headers(analysis)}",
    ]
    if analysis.inactive:
        parts.append(f"{len(analysis.inactive)} more in inactive #if branches")
    if analysis.failed_files:
        parts.append(f"{counted(analysis.failed_files, 'file')} not checked")
    if analysis.vendored_files:
        parts.append(f"{counted(analysis.vendored_files, 'vendored file')} not checked")
    if analysis.suggestions:
        parts.append(counted(len(analysis.suggestions), "suggestion"))
    return "; ".join(parts)


def _wanted_headers(analysis: Analysis) -> str:
    problems = (one.site.problem for one in analysis.listed_verdicts() if one.status == "unchecked")
    headers = Counter(problem.header for problem in problems if problem and problem.header)
    wanted = [f"{count} without {header}" for header, count in headers.most_common(_MOST_HEADERS)]
    return f" ({', '.join(wanted)})" if wanted else ""

"""The formats that people read, and the lines that end a run and say what it could not check."""

import shlex
from collections import Counter
from collections.abc import Iterator

from click import style

from enumlint.check.analysis import Analysis
from enumlint.check.directives import ignore_request
from enumlint.model.findings import Finding
from enumlint.model.locations import Location
from enumlint.model.names import counted
from enumlint.registry import comment_mark_of
from enumlint.report.view import View, printable
from enumlint.rules.catalogue import RULE_IDS

_COLOURS = {"warning": "yellow", "error": "red"}
_WIDEST_EXCERPT = 160
_MOST_SUGGESTED = 5
_MOST_HEADERS = 2


def concise(view: View) -> str:
    return "".join(_headline(view, finding) + "\n" for finding in view.findings)


def msvc(view: View) -> str:
    """The format that MSBuild and Visual Studio recognise."""
    lines = []
    for each in view.findings:
        place = f"{view.path(each.location.path)}({each.location.line},{each.location.column})"
        code = f"EL{RULE_IDS.index(each.rule) + 1:03}"
        lines.append(f"{place}: {each.severity} {code}: {each.message} [{each.rule}]")
    return "".join(f"{printable(line)}\n" for line in lines)


def full(view: View) -> str:
    lines = [line for finding in view.findings for line in _block(view, finding)]
    return "".join(f"{line}\n" for line in (*lines, *_suggestions(view)))


def _headline(view: View, finding: Finding) -> str:
    place = style(printable(view.place(finding.location)) + ":", bold=True)
    severity = style(finding.severity + ":", fg=_COLOURS[finding.severity], bold=True)
    return f"{place} {severity} {printable(finding.message)} [{finding.rule}]"


def _block(view: View, finding: Finding) -> Iterator[str]:
    yield _headline(view, finding)
    yield from _excerpt(view, finding.location)
    yield from (_aside("note", each) for each in finding.notes)
    for related in finding.all_related:
        note = style("note:", fg="cyan")
        yield f"{printable(view.place(related.location))}: {note} {printable(related.message)}"
    if finding in view.fixable:
        yield _aside("help", "`enumlint check --fix` can write this for you")
    elif finding.site and finding.rule == finding.site.gap_rule:
        yield _aside("help", "this must be written by hand; `--fix` says why")
    if finding.is_new and finding.site:
        place = finding.site.location
        directive = f"{comment_mark_of(place.path)} enumlint: {ignore_request([finding])}"
        yield _aside("help", f"to accept it, write `{directive}` above line {place.line}")
    yield ""


def _aside(label: str, text: str) -> str:
    return f"{'':>6} = {style(f'{label}:', fg='cyan')} {printable(text)}"


def _suggestions(view: View) -> Iterator[str]:
    """A short list, and then the commands that show every place."""
    places = [each for each in view.analysis.suggestions if each.kind == "place"]
    others = [each for each in view.analysis.suggestions if each.kind != "place"]
    shown = places[:_MOST_SUGGESTED]
    for each in (*others[:_MOST_SUGGESTED], *shown):
        place = style(printable(view.place(each.location)) + ":", bold=True)
        yield f"{place} {style('suggestion:', fg='cyan')} {printable(each.message)}"
    more = f"{len(places) - len(shown)} more; " if len(places) > len(shown) else ""
    firsts = {each.enum.identity: each for each in reversed(shown) if each.like}
    for each in reversed(firsts.values()):
        command = shlex.join(["enumlint", "coverage", each.enumerators[0], "--like", each.like])
        yield _aside("help", f"{more}to see every such place, run {command}")
        more = ""
    if more:
        yield _aside("help", f"{more}--format json lists them all")


def _excerpt(view: View, location: Location) -> Iterator[str]:
    line = view.line(location)
    if not line:
        return
    start = max(0, location.column - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
    before = printable(line[start : location.column - 1].expandtabs(4))
    yield f"{location.line:>6} | {printable(line[start : start + _WIDEST_EXCERPT].expandtabs(4))}"
    yield f"{'':>6} | {' ' * len(before)}{style('^', fg='green', bold=True)}"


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

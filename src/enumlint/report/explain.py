"""`explain FILE:LINE`: what was read at a line, the reason, and what would change the verdict."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from click import style

from enumlint.check.directives import ignore_request
from enumlint.check.policy import Policy
from enumlint.copies.site import Copy
from enumlint.guard.run import run_check
from enumlint.model.facts import Facts, Failure
from enumlint.model.findings import Verdict
from enumlint.model.locations import Location
from enumlint.model.names import listed
from enumlint.model.sites import Array, Branching, Calls, Entry, Site, Switch
from enumlint.registry import comment_mark_of
from enumlint.report.view import View, fitted
from enumlint.rules.situation import Checklist
from enumlint.semantics.unit import Job
from enumlint.syntax.preprocessor import all_of
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.tasks import NOT_TAKEN, DescribeLine
from enumlint.workspace.workspace import Workspace

Row = tuple[str, str]  # a label and its text
_MOST_ENTRIES = 24
_TIES = {
    "bound": "the member in its bound",
    "index": "the type of an index into it",
    "names": "its strings, which are the members' names",
}


class Account(NamedTuple):
    location: Location
    title: str
    rows: list[Row]


def account_of(
    verdict: Verdict, asked: Location, workspace: Workspace, job: Job[Facts], view: View
) -> Account:
    site = verdict.site
    checklist = Policy(workspace).checklist(site.enum)
    rows = []
    if site.enum:
        rows.append(("enum", f"{site.enum.name}, declared at {view.place(site.enum.location)}"))
        rows.append(("resolved", "; ".join(_resolution(site, job))))
    if site.conditions:
        rows.append(("when", all_of(site.conditions)))
    if own := entries_at(site, asked)[:_MOST_ENTRIES]:
        rows.append(("this line", ", ".join(map(_entry, own))))
    rows += [*_contents(verdict, checklist), *_outcome(verdict)]
    if workspace.ownership.is_vendored(site.path):
        rows.append(("note", "this file is vendored, so it is checked only when it is named"))
    rows += _remedies(verdict)
    return Account(site.location, site.describe(), rows)


def entries_at(site: Site, place: Location) -> list[Entry]:
    return [each for each in site.entries if each.location.is_on(place.path, place.line)]


def _resolution(site: Site, job: Job[Facts]) -> Iterator[str]:
    if isinstance(site, Copy):
        yield "by its directive" if site.declared else "by the names of its members"
        yield "values are compared" if site.values_cross else "its values are its own"
    elif isinstance(site, Array):
        yield f"by {_TIES[site.tie]}" if site.tie else "by its entries"
    elif isinstance(site, Switch) and site.subject == "enum":
        yield "by the type of its subject"
    else:
        yield "by the names in its entries"
    if job.start != job.path:
        yield f"read through {job.start}, which includes it"
    if job.search.drop_prefixes:
        yield "with leading folders dropped from its includes"
    if job.search.use_system:
        yield "with the system's headers"
    forced = (f"-include {each}" for each in job.flags.forced_includes)
    if flags := [*job.flags.arguments, *forced, *site.variant.arguments()]:
        yield f"with {listed(flags)}"


def _contents(verdict: Verdict, checklist: Checklist | None) -> Iterator[Row]:
    site = verdict.site
    if entries := list(map(_entry, site.entries)):
        yield "entries", f"{len(entries)}: {listed(entries, _MOST_ENTRIES)}"
    if verdict.gaps:
        yield "lacks", listed(verdict.gaps, _MOST_ENTRIES)
        if consequence := site.consequence():
            yield "a gap", consequence
    if not checklist or not site.gap_rule:
        return
    named = site.names.union(verdict.gaps)
    keys = {key for entry in site.entries for key in checklist.keys_of(entry)}
    listed_values = {name for key in keys for name in checklist.aliases.get(key, ())}
    served = set(verdict.handled) - listed_values - set(site.mentioned)
    for names, why in (
        (checklist.markers, "a marker or a declared sentinel"),
        (checklist.nulls, "a null value, which only --strict asks for"),
        (site.mentioned, "dealt with outside the entries"),
        (served if isinstance(site, Branching) else (), "the fallback stands for it"),
        (site.kept_out, "never reaches the site"),
        (set(site.inactive_names), "has an entry under an #if"),
    ):
        if idle := [name for name in checklist.by_name if name in names and name not in named]:
            yield "no gap", f"{listed(idle)}: {why}"


def _entry(entry: Entry) -> str:
    key = entry.name or ("" if entry.value is None else str(entry.value))
    result = f'"{entry.text}"' if entry.text is not None else entry.result
    return " = ".join(filter(None, (key, result))) or "?"


def _outcome(verdict: Verdict) -> Iterator[Row]:
    yield "verdict", f"{verdict.status}; {verdict.reason}"
    for finding in verdict.findings:
        yield "reported", f"{finding.message} [{finding.rule}]"
        yield from (("note", each) for each in finding.notes)
    for each in verdict.silenced:
        yield "silenced", f"by {each.by}: {each.finding.message} [{each.finding.rule}]"
    if verdict.status == "unchecked" and verdict.findings:
        yield "note", "a run over a folder only counts it in the summary, unless it is asked for"


def _remedies(verdict: Verdict) -> Iterator[Row]:
    site = verdict.site
    mark = comment_mark_of(site.path)
    above = f"above line {site.location.line}"
    accepting = list(dict.fromkeys(each.by for each in verdict.acceptances))
    if verdict.findings:
        yield "to silence", f"`{mark} enumlint: {ignore_request(verdict.findings)}` {above}"
    if accepting:
        yield "to report", f"take it out of {' and '.join(accepting)}"
    elif not verdict.findings and not verdict.is_ignored and site.gap_rule and not site.open_ended:
        label = "to guard" if verdict.status == "complete" else "to report"
        yield label, f"`{mark} enumlint: complete` {above} makes every gap a finding"


def explain_line(workspace: Workspace, place: Location, view: View) -> list[Account]:
    """The workspace is about that file alone."""
    (job,), facts = workspace.survey([place.path]), workspace.facts([place.path])[place.path]
    if isinstance(facts, Failure):
        return [Account(place, "this file was not checked", [("because", facts.cause)])]
    verdicts = _shown(run_check(workspace).verdicts)
    has_a_call = any(isinstance(site, Calls) and entries_at(site, place) for site in facts.sites)
    if has_a_call and not _at(verdicts, place):
        # A registry sits at its first call, which may be in any file.
        root = workspace.project.tree.root
        with closing(open_workspace(root, workspace.settings, [str(root)])) as whole:
            verdicts = _shown(run_check(whole).verdicts)
    if found := _at(verdicts, place):
        return [account_of(each, place, workspace, job, view) for each in found]
    rows = [("because", _why_no_site(workspace, job, facts, place))]
    places = (each.site.location for each in verdicts if each.site.path == place.path)
    if nearest := min(places, key=lambda each: abs(each.line - place.line), default=None):
        rows.append(("nearest", view.place(nearest)))
    return [Account(place, "there is no site here", rows)]


def _shown(verdicts: list[Verdict]) -> list[Verdict]:
    return [each for each in verdicts if each.site.is_listed or each.findings or each.silenced]


def _at(verdicts: list[Verdict], place: Location) -> list[Verdict]:
    """Those that start at the line or have an entry there; else the innermost around it."""
    in_file = [each for each in verdicts if each.site.path == place.path]
    starting = [each for each in in_file if each.site.location.line == place.line]
    listing = [each for each in verdicts if entries_at(each.site, place)]
    around = [each for each in in_file if _is_around(each.site, place.line)]
    return starting or listing or around[-1:]


def _is_around(site: Site, line: int) -> bool:
    if isinstance(site, Calls):  # other code may stand between them
        own = (each for each in site.entries if each.location.path == site.path)
        return any(each.end and each.location.line <= line <= each.end[0] for each in own)
    fallback = site.traits().fallback.entry
    ends = [each.end[0] for each in (site, fallback, *site.entries) if each and each.end]
    return site.location.line <= line <= max(ends, default=0)


def _why_no_site(workspace: Workspace, job: Job[Facts], facts: Facts, place: Location) -> str:
    if not workspace.project.tree.is_c(place.path):
        return "nothing here was paired with a C or C++ enum"
    if any(each.line == place.line for each in facts.inactive):
        return NOT_TAKEN
    for site in facts.sites:
        if isinstance(site, Calls) and entries_at(site, place):
            return (
                f"the calls of {site.name} look like ordinary ones, and not like a registry; "
                "`// enumlint: complete` above the first says otherwise"
            )
        if isinstance(site, Array) and _is_around(site, place.line):
            return f"no bound, index or string ties the array {site.name} to an enum"
    asking = Job(DescribeLine(place.line), job.path, job.start, job.flags, job.search)
    answer = workspace.run([asking])[asking]
    return answer.cause if isinstance(answer, Failure) else answer


def render_accounts(accounts: list[Account], view: View) -> str:
    lines = []
    for location, title, rows in accounts:
        heading = fitted("", f"{view.place(location)}: {title}", view.width)
        lines += [style(line, bold=True) for line in heading]
        for label, text in rows:
            lines += fitted(f"  {style(f'{label:10}', fg='cyan')} ", text, view.width)
        lines.append("")
    return "".join(f"{line}\n" for line in lines[:-1])

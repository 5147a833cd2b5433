"""`explain FILE:LINE`: finds the sites at a line, or says why there is none."""

from contextlib import closing

from click import style

from enumlint.guard.run import run_check
from enumlint.model.facts import Facts, Failure
from enumlint.model.findings import Verdict
from enumlint.model.locations import Location
from enumlint.model.sites import Array, Calls, Site
from enumlint.report.explain_site import Account, account_of, entries_at
from enumlint.report.view import View, fitted
from enumlint.semantics.unit import Job
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.tasks import NOT_TAKEN, DescribeLine
from enumlint.workspace.workspace import Workspace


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
    lines = [each.site.location for each in verdicts if each.site.path == place.path]
    if lines:
        rows.append(
            ("nearest", view.place(min(lines, key=lambda each: abs(each.line - place.line))))
        )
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

"""The one way to a change: each finding gets a draft, and each draft is proven."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from enumlint.check.analysis import analyse
from enumlint.check.policy import Policy
from enumlint.copies.site import Copy
from enumlint.copies.stubs import STUB_LANGUAGE, StubClass
from enumlint.fix.change import Draft, FileDraft, FileFix, Left, UnfixableError
from enumlint.fix.copies import CopyDraft, StubDraft
from enumlint.fix.entries import EntryDraft
from enumlint.fix.ignores import IgnoreDraft
from enumlint.fix.proof import proven
from enumlint.model.findings import Finding
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.workspace.workspace import Workspace


@dataclass
class Plan:
    files: list[FileFix] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)

    def insertions(self) -> dict[Finding, list[tuple[Location, str]]]:
        return {
            finding: [(fix.source.locate(offset), text) for offset, text in insertions if text]
            for fix in self.files
            for finding, insertions in fix.insertions.items()
        }


class _Request(NamedTuple):
    finding: Finding
    names: Sequence[str]
    draft: Callable[[FileFix], Draft]


def plan_fixes(workspace: Workspace, findings: Sequence[Finding]) -> Plan:
    plan = _planned(workspace, _gaps(workspace, findings))
    further = _planned(workspace, _stubs_left_behind(workspace, plan))
    return Plan(plan.files + further.files, plan.left + further.left)


def plan_ignores(workspace: Workspace, findings: Sequence[Finding]) -> Plan:
    at_sites = ((each.site.location, each) for each in findings if each.site)
    by_line = grouped(((place.path, place.line), each) for place, each in at_sites)
    requests = (
        _Request(group[0], ["the directive"], partial(IgnoreDraft, group, line))
        for (_, line), group in by_line.items()
    )
    return _planned(workspace, requests)


def fixable(workspace: Workspace, findings: Sequence[Finding]) -> set[Finding]:
    """Those that --fix would mend in full."""

    def work_out() -> list[bool]:
        plan = _planned(workspace, _gaps(workspace, findings))
        mended = {finding for fix in plan.files for finding in fix.insertions}
        mended -= {finding for finding, _, _ in plan.left}
        return [each in mended for each in findings]

    project, paths = workspace.project, sorted({each.location.path for each in findings})
    files = [(project.digest(path), project.flags_for(path)) for path in paths]
    question = "fixable", files, [(each.location, each.rule, each.enumerators) for each in findings]
    answers = workspace.remembered(question, list[bool], work_out) if findings else []
    return {finding for finding, answer in zip(findings, answers, strict=True) if answer}


def _planned(workspace: Workspace, requests: Iterable[_Request]) -> Plan:
    files, left = dict[str, FileDraft](), list[Left]()
    for finding, names, make_draft in requests:
        path = (finding.site or finding).location.path
        if path not in files:
            files[path] = FileDraft(FileFix(path, workspace.project.tree.read(path)))
        file = files[path]
        try:
            draft = file.drafts[finding] = make_draft(file.unchanged)
        except UnfixableError as error:
            left += [(finding, name, str(error)) for name in names]
            continue
        for name in names:
            try:
                file.additions[finding, name] = draft.addition(name)
            except UnfixableError as error:
                left.append((finding, name, str(error)))
    drafts = [each for each in files.values() if each.additions]
    return Plan(list(proven(workspace, drafts, left)), left)


def _gaps(workspace: Workspace, findings: Sequence[Finding]) -> Iterable[_Request]:
    policy = Policy(workspace)
    for each in findings:
        if not (site := each.site) or each.rule != site.gap_rule:
            continue
        if isinstance(site, Copy):
            yield _Request(each, each.enumerators, partial(CopyDraft, site))
        elif not site.traits().is_positional and (checklist := policy.checklist(site.enum)):
            yield _Request(each, each.enumerators, partial(EntryDraft, workspace, each, checklist))


def _stubs_left_behind(workspace: Workspace, plan: Plan) -> Iterable[_Request]:
    """Those that were in step with a binding before it was mended."""
    paths = [each for each in workspace.scope.candidates() if each.endswith(STUB_LANGUAGE.suffixes)]
    if not paths or not plan.files:
        return
    findings = analyse(workspace, paths).findings()
    known = {(each.location, name) for each in findings for name in each.enumerators}
    with workspace.trying({fix.path: fix.content() for fix in plan.files}):
        verdicts = analyse(workspace, paths).verdicts
    for verdict in verdicts:
        for finding in verdict.findings:
            gaps = (each for each in finding.enumerators if each in verdict.gaps)
            names = [each for each in gaps if (finding.location, each) not in known]
            if names and isinstance(verdict.site, StubClass):
                yield _Request(finding, names, partial(StubDraft, verdict.site))

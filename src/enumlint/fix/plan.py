"""The one way to a change: each finding gets a draft, and each draft is proven.

The proof is a parse in every configuration, which must show no new error, and just what it adds.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from enumlint.check.analysis import analyse
from enumlint.check.policy import Policy
from enumlint.copies.site import Copy
from enumlint.copies.stubs import STUB_LANGUAGE, StubClass
from enumlint.fix.change import Draft, FileDraft, FileFix, Gap, Left, UnfixableError
from enumlint.fix.copies import CopyDraft, StubDraft
from enumlint.fix.entries import EntryDraft
from enumlint.fix.ignores import IgnoreDraft
from enumlint.model.facts import Failure
from enumlint.model.findings import Finding
from enumlint.model.groups import grouped
from enumlint.model.locations import AS_GIVEN, Location, Variant
from enumlint.project.flags import Flags
from enumlint.semantics.unit import Job
from enumlint.workspace.tasks import Observation, Observe
from enumlint.workspace.workspace import Workspace

_Request = tuple[Finding, Sequence[str], Callable[[FileFix], Draft]]  # with the names to add
_WARNINGS = (
    "-Wdeprecated-declarations",
    "-Wunterminated-string-initialization",
    "-Warray-bounds",
    "-Wincompatible-pointer-types",
)
_PROVING = Flags(arguments=("-DENUMLINT_COUNT_ELEMENTS", *_WARNINGS))
_Observed = Mapping[Job[Observation], Observation | Failure]


class Plan(Struct):
    files: list[FileFix] = []
    left: list[Left] = []

    def insertions(self) -> dict[Finding, list[tuple[Location, str]]]:
        return {
            finding: [(fix.source.locate(offset), text) for offset, text in insertions if text]
            for fix in self.files
            for finding, insertions in fix.insertions.items()
        }


def plan_fixes(workspace: Workspace, findings: Sequence[Finding]) -> Plan:
    plan = _planned(workspace, _gaps(workspace, findings))
    further = _planned(workspace, _stubs_left_behind(workspace, plan))
    return Plan(plan.files + further.files, plan.left + further.left)


def plan_ignores(workspace: Workspace, findings: Sequence[Finding]) -> Plan:
    at_sites = ((each.site.location, each) for each in findings if each.site)
    by_line = grouped(((place.path, place.line), each) for place, each in at_sites)
    requests = (
        (group[0], ["the directive"], partial(IgnoreDraft, group, line))
        for (_, line), group in by_line.items()
    )
    return _planned(workspace, requests)


def fixable(workspace: Workspace, findings: Sequence[Finding]) -> set[Finding]:
    """Those that --fix would mend in full."""

    def work_out() -> list[bool]:
        plan = _planned(workspace, _gaps(workspace, findings), is_all_or_none=True)
        mended = {finding for fix in plan.files for finding in fix.insertions}
        return [each in mended for each in findings]

    project, paths = workspace.project, sorted({each.location.path for each in findings})
    files = [(project.digest(path), project.flags_for(path)) for path in paths]
    gaps = [(each.location, each.rule, each.enumerators) for each in findings]
    question = "fixable", files, gaps, workspace.settings
    answers = workspace.remembered(question, list[bool], work_out) if findings else []
    return {finding for finding, answer in zip(findings, answers, strict=True) if answer}


def _planned(
    workspace: Workspace, requests: Iterable[_Request], is_all_or_none: bool = False
) -> Plan:
    """Where a finding `is_all_or_none`, no parse is spent on saving some of its gaps."""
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
        sound = []
        for name in names:
            try:
                file.additions[finding, name] = draft.addition(name)
                sound.append((finding, name))
            except UnfixableError as error:
                left.append((finding, name, str(error)))
        if not is_all_or_none:
            file.parts += ([gap] for gap in sound)
        elif sound and len(sound) == len(names):
            file.parts.append(sound)
    drafts = [each for each in files.values() if each.parts]
    return Plan(list(proven(workspace, drafts, left)), left)


def _gaps(workspace: Workspace, findings: Sequence[Finding]) -> Iterable[_Request]:
    policy = Policy(workspace)
    for each in findings:
        if not (site := each.site) or each.rule != site.gap_rule:
            continue
        if isinstance(site, Copy):
            yield (each, each.enumerators, partial(CopyDraft, site))
        elif not site.traits().is_positional and (checklist := policy.checklist(site.enum)):
            yield (each, each.enumerators, partial(EntryDraft, workspace, each, checklist))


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
                yield (finding, names, partial(StubDraft, verdict.site))


def proven(workspace: Workspace, drafts: list[FileDraft], left: list[Left]) -> Iterator[FileFix]:
    """The gaps that would do harm are added to `left`."""
    fixes = {each.unchanged.path: each.fix(each.gaps()) for each in drafts}
    jobs = [job for each in drafts for job in _jobs(workspace, each, fixes[each.unchanged.path])]
    before = workspace.run(jobs)
    before |= workspace.run(_in_other_configurations(before))
    # Most changes are sound, and all of them can be tried at once.
    after = _observed_after(workspace, fixes, before)
    for draft in drafts:
        own = {job: each for job, each in before.items() if job.path == draft.unchanged.path}
        gaps = draft.gaps()
        if _fault(draft, gaps, own, after):
            gaps = _harmless(workspace, draft, own, left)
        if gaps:
            yield draft.fix(gaps)


def _jobs(workspace: Workspace, draft: FileDraft, fix: FileFix) -> Iterator[Job[Observation]]:
    """One for each of the file's commands, and for each configuration that showed a finding."""
    sites = [finding.site for finding in draft.drafts if finding.site]
    is_code = any(each.kind != "directive" for each in draft.additions.values())
    task = Observe(with_errors=is_code, with_enums=any(isinstance(site, Copy) for site in sites))
    commands = map(Variant, range(workspace.project.command_count(fix.path)))
    for variant in dict.fromkeys([AS_GIVEN, *commands, *(site.variant for site in sites)]):
        lines = tuple(sorted(site.location.line for site in sites)) if variant.settings else ()
        for job in workspace.survey([fix.path], variant, lines):
            observing = replace(cast(Job[Observation], job), task=task, is_brief=False)
            flags = job.flags.overridden_by(_PROVING)
            yield replace(observing, flags=flags, lines=tuple(fix.added_lines()))


def _observed_after(
    workspace: Workspace, fixes: dict[str, FileFix], before: _Observed
) -> _Observed:
    """What each of the jobs shows once the fixes are made."""
    moved = {job: replace(job, lines=tuple(fixes[job.path].moved(job.lines))) for job in before}
    with workspace.trying({path: fix.content() for path, fix in fixes.items()}):
        results = workspace.run(moved.values())
    return {job: results[moved[job]] for job in before}


def _in_other_configurations(observed: _Observed) -> Iterator[Job[Observation]]:
    for job, each in observed.items():
        if isinstance(each, Observation) and not job.variant.settings:
            yield from (job.under(Variant(job.variant.command, own)) for own in each.plan.settings)


def _harmless(
    workspace: Workspace, draft: FileDraft, before: _Observed, left: list[Left]
) -> list[Gap]:
    """The others are found by halving."""
    accepted, untried = list[Gap](), [draft.parts]
    while untried:
        parts = untried.pop()
        gaps = [*accepted, *chain.from_iterable(parts)]
        after = _observed_after(workspace, {draft.unchanged.path: draft.fix(gaps)}, before)
        if not (fault := _fault(draft, gaps, before, after)):
            accepted = gaps
        elif len(parts) == 1:
            left += ((*gap, fault) for gap in parts[0])
        else:
            untried += parts[len(parts) // 2 :], parts[: len(parts) // 2]
    return accepted


def _fault(draft: FileDraft, gaps: list[Gap], earlier: _Observed, observed: _Observed) -> str:
    wanted = Counter(map(draft.additions.__getitem__, gaps))
    unseen = set(wanted)
    for job, before in earlier.items():
        if isinstance(before, Failure) or isinstance(after := observed[job], Failure):
            return "the change could not be parsed"
        if errors := Counter(after.errors) - Counter(before.errors):
            return next(iter(errors))
        if Counter(before.sorted_tables) - Counter(after.sorted_tables):
            return "its strings are sorted, which a search may rely on"
        old, new = Counter(before.contents), Counter(after.contents)
        adds_code = cast(Observe, job.task).with_errors
        if old - new or (adds_code and new - old - wanted):
            return "parsing the change showed more than was meant"
        unseen -= (new - old).keys()
    return "parsing the change did not show it" if unseen else ""

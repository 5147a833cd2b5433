"""Proves a change by parsing it in every configuration: no new error, and just what it adds."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import cast

from msgspec.structs import replace

from enumlint.copies.site import Copy
from enumlint.fix.change import FileDraft, FileFix, Gap, Left
from enumlint.model.facts import Failure
from enumlint.model.locations import AS_GIVEN, Variant
from enumlint.project.flags import Flags
from enumlint.semantics.unit import Job
from enumlint.workspace.tasks import Observation, Observe
from enumlint.workspace.workspace import Workspace

_WARNINGS = ("-Wdeprecated-declarations", "-Wunterminated-string-initialization", "-Warray-bounds")
_PROVING = Flags(arguments=("-DENUMLINT_COUNT_ELEMENTS", *_WARNINGS))
_Observed = Mapping[Job[Observation], Observation | Failure]


def proven(workspace: Workspace, drafts: list[FileDraft], left: list[Left]) -> Iterator[FileFix]:
    """The gaps that would do harm are added to `left`."""
    fixes = {each.unchanged.path: each.fix(list(each.additions)) for each in drafts}
    jobs = [job for each in drafts for job in _jobs(workspace, each, fixes[each.unchanged.path])]
    before = workspace.run(jobs)
    before |= workspace.run(_in_other_configurations(before))
    # Most changes are sound, and all of them can be tried at once.
    with workspace.trying({path: fix.content() for path, fix in fixes.items()}):
        after = workspace.run(before)
    for draft in drafts:
        own = {job: each for job, each in before.items() if job.path == draft.unchanged.path}
        prover, gaps = _Prover(workspace, draft, own, left), list(draft.additions)
        if gaps := prover.proven([], gaps) if prover.fault_in(after, gaps) else gaps:
            yield draft.fix(gaps)


def _jobs(workspace: Workspace, draft: FileDraft, fix: FileFix) -> Iterator[Job[Observation]]:
    """One for each of the file's commands, and for each configuration that showed a finding."""
    sites = [finding.site for finding in draft.drafts if finding.site]
    is_code = any(each.kind != "directive" for each in draft.additions.values())
    task = Observe(with_errors=is_code, with_enums=any(isinstance(site, Copy) for site in sites))
    commands = map(Variant, range(workspace.project.command_count(fix.path)))
    for variant in dict.fromkeys([AS_GIVEN, *commands, *(site.variant for site in sites)]):
        for job in workspace.survey([fix.path], variant):
            flags = job.flags.overridden_by(_PROVING)
            observing = cast(Job[Observation], job)
            yield replace(observing, task=task, flags=flags, margins=fix.margins(), is_brief=False)


def _in_other_configurations(observed: _Observed) -> Iterator[Job[Observation]]:
    for job, each in observed.items():
        if isinstance(each, Observation) and not job.variant.settings:
            yield from (job.under(Variant(job.variant.command, own)) for own in each.plan.settings)


@dataclass
class _Prover:
    _workspace: Workspace
    _draft: FileDraft
    _before: _Observed
    _left: list[Left]

    def proven(self, accepted: list[Gap], candidates: list[Gap]) -> list[Gap]:
        """`accepted`, and those candidates that do no harm; the others are found by halving."""
        gaps = accepted + candidates
        with self._workspace.trying({self._draft.unchanged.path: self._draft.fix(gaps).content()}):
            fault = self.fault_in(self._workspace.run(self._before), gaps)
        if not fault:
            return gaps
        if len(candidates) == 1:
            self._left.append((*candidates[0], fault))
            return accepted
        half = len(candidates) // 2
        return self.proven(self.proven(accepted, candidates[:half]), candidates[half:])

    def fault_in(self, observed: _Observed, gaps: list[Gap]) -> str:
        wanted = Counter(map(self._draft.additions.__getitem__, gaps))
        unseen = set(wanted)
        for job, before in self._before.items():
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

"""Decides which gaps to fill, and with what."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from enumlint.check.analysis import analyse
from enumlint.fix.change import FileFix
from enumlint.fix.copies import plan_copies
from enumlint.fix.draft import Left, draft_fixes
from enumlint.fix.proof import Prover
from enumlint.model.findings import Finding
from enumlint.model.insertions import UnfixableError
from enumlint.model.variants import AS_GIVEN, Variant
from enumlint.project.flags import Flags
from enumlint.reading.feature import Language
from enumlint.registry import FEATURES, LANGUAGES
from enumlint.workspace.tasks import ReadSites
from enumlint.workspace.workspace import Workspace

_PROVING = Flags(arguments=("-DENUMLINT_COUNT_ELEMENTS",))


@dataclass
class Plan:
    files: list[FileFix] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)


def plan_fixes(workspace: Workspace, findings: Sequence[Finding]) -> Plan:
    plan = _proven(workspace, findings)
    _bring_along(workspace, plan)
    return plan


def fixable(workspace: Workspace, findings: Sequence[Finding]) -> set[Finding]:
    """Those that --fix would mend in full."""

    def work_out() -> list[bool]:
        plan = _proven(workspace, findings)
        mended = {finding for fix in plan.files for finding in fix.insertions}
        mended -= {finding for finding, _, _ in plan.left}
        return [each in mended for each in findings]

    project, paths = workspace.project, sorted({each.location.path for each in findings})
    files = [(project.digest(path), project.flags_for(path)) for path in paths]
    question = "fixable", files, [(each.location, each.rule, each.enumerators) for each in findings]
    answers = workspace.remembered(question, list[bool], work_out) if findings else []
    return {finding for finding, answer in zip(findings, answers, strict=True) if answer}


def _proven(workspace: Workspace, findings: Sequence[Finding]) -> Plan:
    """Each site is proven in a configuration that has it."""
    by_variant, files, left = defaultdict(list), dict[str, FileFix](), []
    for finding in findings:
        by_variant[finding.site.variant if finding.site else AS_GIVEN].append(finding)
    for variant, own in by_variant.items():
        plan = _proven_in(workspace, own, variant)
        left += plan.left
        for fix in plan.files:
            _merge(fix, files)
    for fix in plan_copies(workspace, findings, left):
        _merge(fix, files)
    return Plan(list(files.values()), left)


def _merge(fix: FileFix, files: dict[str, FileFix]) -> None:
    whole = files.setdefault(fix.path, FileFix(fix.path, fix.original))
    whole.insertions |= fix.insertions
    whole.entry_count += fix.entry_count


def _proven_in(workspace: Workspace, findings: Sequence[Finding], variant: Variant) -> Plan:
    plan = Plan()
    drafts = draft_fixes(workspace, findings, plan.left)
    fixes = {path: draft.fix(draft.gaps) for path, draft in drafts.items()}
    jobs = {
        job.path: replace(
            job,
            task=ReadSites(with_errors=True),
            flags=job.flags.overridden_by(_PROVING),
            margins=fixes[job.path].margins(),
        )
        for job in workspace.survey(drafts, variant)
    }
    before = workspace.run(jobs.values())
    # Most changes are sound, and all of them can be tried at once.
    with workspace.trying({path: fix.content() for path, fix in fixes.items()}):
        after = workspace.run(jobs.values())
    for path, draft in drafts.items():
        prover = Prover(workspace, draft, jobs[path], before[jobs[path]], plan.left)
        is_sound = not prover.fault_in(after[jobs[path]], draft.gaps)
        if gaps := draft.gaps if is_sound else prover.proven([], draft.gaps):
            plan.files.append(draft.fix(gaps))
    return plan


def _bring_along(workspace: Workspace, plan: Plan) -> None:
    """Mends the sites in other languages that were in step with the mended ones."""
    tree = workspace.project.tree
    suffixes = tuple(suffix for each in LANGUAGES if each.insertions for suffix in each.suffixes)
    paths = [path for path in workspace.scope.candidates() if path.endswith(suffixes)]
    if not paths or not plan.files:
        return
    known = {
        (each.location, name)
        for each in analyse(workspace, paths).findings()
        for name in each.enumerators
    }
    with workspace.trying({fix.path: fix.content() for fix in plan.files}):
        verdicts = analyse(workspace, paths).verdicts
    files: dict[str, FileFix] = {}
    for verdict in verdicts:
        language, path = FEATURES[type(verdict.site)], verdict.site.location.path
        for finding in verdict.findings:
            names = [
                each
                for each in finding.enumerators
                if each in verdict.gaps and (finding.location, each) not in known
            ]
            if names and isinstance(language, Language) and language.insertions:
                fix = files.setdefault(path, FileFix(path, tree.read(path)))
                try:
                    fix.put(finding, language.insertions(verdict.site, names, fix.text))
                    fix.entry_count += len(names)
                except UnfixableError as error:
                    plan.left += [(finding, name, str(error)) for name in names]
    plan.files += [fix for fix in files.values() if fix.insertions]

"""What the settings say about enums and rules, and what is held back unless they ask for it."""

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache

from msgspec.structs import replace
from pathspec import GitIgnoreSpec

from enumlint.model.enums import Enum
from enumlint.model.errors import nearest_spelling
from enumlint.model.findings import Finding, Verdict
from enumlint.model.locations import Location
from enumlint.model.names import is_called_as, names_of_callee, unqualified
from enumlint.model.settings import Settings
from enumlint.model.sites import Calls, Site
from enumlint.project.graph import Project
from enumlint.project.scope import Scope
from enumlint.project.tree import ignore_spec
from enumlint.rules.findings import keeping
from enumlint.rules.judge import Demand
from enumlint.rules.situation import Checklist
from enumlint.workspace.workspace import Workspace


def is_selected(settings: Settings, finding: Finding) -> bool:
    """Whether its rule is wanted, in its file. As in ruff, `!PATTERN` means every other path."""
    rule, path = finding.rule, finding.location.path
    is_ignored_there = any(
        _matches(rule, rules) and _spec_of(pattern).match_file(path) != pattern.startswith("!")
        for pattern, rules in settings.per_path_ignores.items()
    )
    is_ignored = is_ignored_there or _matches(rule, settings.ignore)
    return _matches(rule, settings.select) and not is_ignored


@cache
def _spec_of(pattern: str) -> GitIgnoreSpec:
    return ignore_spec([pattern.removeprefix("!")])


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern.removeprefix("::")) for pattern in patterns)


def _names_of(member: str, enum: Enum) -> tuple[str, str]:
    return member, f"{enum.name}::{member}"


class Policy:
    def __init__(self, workspace: Workspace) -> None:
        self._settings = workspace.settings
        self._project = workspace.project
        self._checklists: dict[Enum, Checklist] = {}

    def checklist(self, enum: Enum | None) -> Checklist | None:
        if enum and enum not in self._checklists:
            self._checklists[enum] = Checklist(enum, {*self._configured(enum), *self._marked(enum)})
        return self._checklists[enum] if enum else None

    def _configured(self, enum: Enum) -> Iterator[str]:
        for member in enum.members if self._settings.sentinels else ():
            if any(_matches(name, self._settings.sentinels) for name in _names_of(member, enum)):
                yield member

    def _marked(self, enum: Enum) -> Iterator[str]:
        for path in {member.location.path for member in enum.enumerators}:
            for directive in self._project.summary(path).directives:
                if directive.action != "sentinel" or directive.problem:
                    continue
                comment = Location(path, directive.line, directive.column)
                line = directive.target_line
                on_line = [each for each in enum.enumerators if each.location.is_on(path, line)]
                before = [member for member in on_line if member.location < comment]
                yield from (member.name for member in before[-1:] or on_line[:1])

    def declares_complete(self, site: Site) -> bool:
        if isinstance(site, Calls) and is_called_as(site.name, self._settings.complete_calls):
            return True
        return bool(site.enum and _matches(site.enum.name, self._settings.complete_enums))

    def declares_stable(self, enum: Enum) -> bool:
        """A bare name will do, since a pattern that misses would guard nothing."""
        patterns = self._settings.stable_enums
        return _matches(enum.name, patterns) or _matches(unqualified(enum.name), patterns)

    def ignores(self, enum: Enum) -> bool:
        return _matches(enum.name, self._settings.ignore_enums)

    def apply(self, verdict: Verdict) -> Verdict:
        if not verdict.site.enum or not self.ignores(verdict.site.enum):
            return verdict
        reason = "ignored: its enum is in ignore-enums"
        return replace(keeping(verdict, (), "ignore-enums"), reason=reason, is_ignored=True)


def idle_name_patterns(settings: Settings, sites: list[Site], project: Project) -> Iterator[str]:
    """A note for each that matches nothing. `sites` are all that the project has."""
    enums = {site.enum for site in sites if site.enum}
    names = [enum.name for enum in enums]
    callees = [
        each for one in sites if isinstance(one, Calls) for each in names_of_callee(one.name)
    ]
    members = [each for enum in enums for name in enum.members for each in _names_of(name, enum)]
    for key, patterns, known in (
        ("complete-enums", settings.complete_enums, names),
        ("ignore-enums", settings.ignore_enums, names),
        ("complete-calls", settings.complete_calls, callees),
        ("sentinels", settings.sentinels, members),
    ):
        for pattern in patterns:
            if not any(_matches(name, [pattern]) for name in known):
                hint = nearest_spelling(pattern, known)
                yield f"'{pattern}' in {key} matches nothing that has a site{hint}"
    for pattern in settings.stable_enums:
        written = {each.name for path in project.sources for each in project.summary(path).enums}
        if not any(_matches(name, [unqualified(pattern)]) for name in written):
            yield f"'{pattern}' in stable-enums matches no enum{nearest_spelling(pattern, written)}"


def idle_path_patterns(settings: Settings, paths: Collection[str]) -> Iterator[str]:
    for key, patterns in (
        ("exclude", settings.exclude),
        ("vendored", settings.vendored or ()),
        ("tests", settings.tests or ()),
        ("per-path-ignores", tuple(settings.per_path_ignores)),
    ):
        for pattern in patterns:
            if not any(map(_spec_of(pattern).match_file, paths)):
                yield f"'{pattern}' in {key} matches no file"


def held_back_in_tests(verdict: Verdict, demand: Demand) -> Verdict:
    """A test or an example keeps only what is wrong whatever was meant, and gaps in bindings."""
    kept = tuple(
        each
        for each in verdict.findings
        if demand or each.severity == "error" or each.rule in ("missing-binding", "unchecked-site")
    )
    if kept == verdict.findings:
        return verdict
    if verdict.gaps and not kept:
        verdict = replace(verdict, reason="test: a test or an example lists what it needs")
    verdict = keeping(verdict, kept, "the default for tests and examples", is_accepted=False)
    return replace(verdict, evidence=("test", *verdict.evidence))


def asked_for(verdict: Verdict, demand: Demand, settings: Settings) -> Verdict:
    """What the user demands, or selects by its rule's name, needs no change to be reported."""
    if not any(each.needs_change for each in verdict.findings):
        return verdict
    findings = (
        replace(each, needs_change=False)
        if (demand or each.rule in settings.select) and not each.is_doubtful
        else each
        for each in verdict.findings
    )
    return replace(verdict, findings=tuple(findings))


def held_back_without_a_change(verdict: Verdict) -> Verdict:
    kept = (each for each in verdict.findings if each.is_new or not each.needs_change)
    return keeping(verdict, kept, "the default for code that has not changed", is_accepted=False)


def held_back_unchecked(verdict: Verdict, scope: Scope) -> Verdict:
    """The summary counts every unchecked site. One is a finding only where it surely matters."""
    site = verdict.site
    is_failure = site.problem and site.problem.is_failure
    if verdict.status != "unchecked" or is_failure or site.path in scope.paths:
        return verdict
    return keeping(verdict, (), "the default for unchecked sites", is_accepted=False)

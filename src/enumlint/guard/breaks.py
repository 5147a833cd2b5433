"""What a change to an enum breaks, besides the gaps that it leaves in sites."""

from collections.abc import Iterator

from msgspec.structs import replace

from enumlint.check.context import ProjectContext
from enumlint.check.directives import Directives
from enumlint.copies.agreeing import former_twins
from enumlint.copies.comparison import judge_copy, leftovers
from enumlint.copies.names import is_a_family
from enumlint.copies.site import Copy
from enumlint.guard import numbers
from enumlint.guard.matching import Pairing
from enumlint.model.changes import EnumChange, Suggestion
from enumlint.model.enums import Enum
from enumlint.model.facts import Facts
from enumlint.model.findings import Finding, Verdict
from enumlint.model.locations import Location
from enumlint.rules.judge import Criteria
from enumlint.workspace.workspace import Workspace


class Breaks:
    """Only an enum as its own file defines it gives findings. Sites may see it under an #if."""

    def __init__(self, workspace: Workspace, pairing: Pairing) -> None:
        self._workspace, self._context = workspace, ProjectContext(workspace)
        self._changes = pairing.changes
        self.findings = list[Finding]()
        self.unguarded = set[str]()  # the stable enums whose values the baseline lacks
        self.suggestions = dict[str, Suggestion]()  # one for each enum
        own, sites = set(pairing.enums), (each.site for each in pairing.verdicts)
        copies = [site for site in sites if isinstance(site, Copy) and site.enum]
        for enum, change in self._changes.items():
            if not change.earlier or not change.earlier.path:
                if pairing.state.baseline_format and enum in own and self._if_stable(enum):
                    self.unguarded.add(enum.identity)
            elif not change.is_empty:
                self._compare_numbers(change, enum in own)
                copies += self._compare_twins(change, copies) if enum in own else ()
        for copy in copies:
            assert copy.enum
            self._report(leftovers(copy, self._changes[copy.enum]))

    def _compare_numbers(self, change: EnumChange, is_own: bool) -> None:
        enum, checklist = change.enum, self._context.policy.checklist(change.enum)
        if not checklist or is_a_family(enum.name):
            return
        project, path = self._workspace.project, enum.path
        line = project.texts.first_line(enum)
        written = (each.members for each in project.summary(path).enums if each.line == line)
        change = numbers.with_other_branches(change, next(written, "").split())
        moved, site = numbers.moved_members(change, checklist, self._context), self._if_stable(enum)
        if moved and not site:
            self.suggestions.setdefault(enum.identity, numbers.renumbered(change, moved))
        elif moved and site and is_own:
            for each in self._unaccepted(numbers.value_changed(site, change, moved)):
                self._report(numbers.value_changed(site, change, each.enumerators))
        elif site and is_own:
            self._report(numbers.not_compared(site, change))

    def _if_stable(self, enum: Enum) -> numbers.StableEnum | None:
        project, path = self._workspace.project, enum.path
        line = project.texts.first_line(enum)
        places = (each.location for each in enum.enumerators if each.location.path == path)
        last = max((each.line for each in places), default=line)
        directives = (each for each in project.summary(path).directives if each.action == "stable")
        if self._context.policy.declares_stable(enum):
            why = "stable-enums"
        elif any(line <= each.target_line <= last for each in directives):
            why = "a directive"
        elif numbers.forbids_renumbering(project.texts.comments_around(path, line, last)):
            why = "its comment"
        else:
            return None
        place = Location(path, line)
        return numbers.StableEnum(name=enum.name, location=place, end=(last, 1), enum=enum, why=why)

    def _compare_twins(self, change: EnumChange, known: list[Copy]) -> Iterator[Copy]:
        criteria = Criteria(self._context.policy.checklist(change.enum), "declared", self._context)
        taken = {(each.location, each.enum) for each in known}
        for twin in former_twins(change, self._changes, self._workspace):
            if (twin.location, twin.enum) not in taken:
                for found in judge_copy(twin, criteria).findings:
                    self._report(found)
                yield twin

    def _report(self, found: Finding | None) -> None:
        self.findings += (replace(each, is_new=True) for each in self._unaccepted(found))

    def _unaccepted(self, found: Finding | None) -> tuple[Finding, ...]:
        """What the directives and the configuration leave of it."""
        if not found or not found.site or not self._workspace.scope.included([found.location.path]):
            return ()
        read = self._workspace.facts([found.location.path]).items()
        facts = {path: each for path, each in read if isinstance(each, Facts)}
        verdict = Verdict(found.site, "partial", "", findings=(found,))
        return self._context.policy.apply(Directives(facts, [found.site]).apply(verdict)).findings

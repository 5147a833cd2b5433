"""What a change to an enum breaks besides its sites: its numbers, its twins and its copies."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec.structs import replace

from enumlint.check.context import ProjectContext
from enumlint.check.directives import Directives
from enumlint.copies.comparison import judge_copy, leftovers
from enumlint.copies.names import is_a_family
from enumlint.copies.site import Copy
from enumlint.copies.twins import former_twins
from enumlint.guard.past import Pairing
from enumlint.model.enums import Enum, EnumChange, Enumerator
from enumlint.model.facts import Facts
from enumlint.model.findings import Finding, Related, Suggestion, Verdict
from enumlint.model.locations import Location
from enumlint.model.names import counted
from enumlint.model.sites import Site
from enumlint.rules.findings import finding, unchecked_finding
from enumlint.rules.intent import is_count
from enumlint.rules.judge import Criteria
from enumlint.rules.situation import Checklist, Context
from enumlint.workspace.workspace import Workspace

_MOST_SHOWN = 3
_NUMBERS = r"(?:values|numbers|numbering|order|ordering|ordinals|ids|codes)"
_NEVER = r"(?:never|(?:do|must|should|shall|may|can) ?not|don't|mustn't|can't)(?: ever)?"
_FORBIDS = re.compile(
    rf"\b{_NEVER} (?:be )?re-?(?:number|order|arrange)"
    rf"|\b{_NEVER} (?:change|modify|alter|reuse)\b[\w ]{{0,30}}\b{_NUMBERS}\b"
    rf"|\b{_NUMBERS}\b[\w ,]{{0,60}}\b{_NEVER} (?:be )?(?:change|modified|altered|reused)"
    rf"|\b{_NUMBERS}\b[\w ,]{{0,60}}\bmust (?:remain|stay|be|be kept) (?:stable|fixed|unchanged)"
    r"|\bappend[- ]only(?:$|[,)]| enum)|\bonly (?:ever )?(?:be )?append"
    r"|\b(?:only|always) add\b[\w ]{0,30} (?:at|to) the end"
    r"|\b(?:must|only)\b[\w ]{0,15} added (?:only )?(?:at|to) the end"
)
_IS_CONDITIONAL = re.compile(r"\b(?:without|unless)\b")


class StableEnum(Site, frozen=True, kw_only=True):
    """Its head is all of it, so that a directive may stand beside any member."""

    kind: ClassVar[str] = "enum"

    why: str  # what says that it is stable

    def describe(self) -> str:
        return f"the stable enum {self.name}"


def forbids_renumbering(comments: str) -> bool:
    """As in "Never renumber these", and not "Do not reorder without updating the table"."""
    sentences = re.split(r"[.;:!]", " ".join(re.sub(r"[/*]", " ", comments).lower().split()))
    return any(_FORBIDS.search(each) and not _IS_CONDITIONAL.search(each) for each in sentences)


def moved_members(change: EnumChange, checklist: Checklist, context: Context) -> list[str]:
    """A count is meant to move, and so is a mask, or an alias such as `LATEST = V2`."""

    def may_move(member: Enumerator) -> bool:
        if member.is_derived and (member.is_mask or len(checklist.aliases[member.key]) > 1):
            return True
        has_cause = change.added or change.removed or member.is_derived or not member.is_explicit
        is_marker = member.name in checklist.markers or is_count(context, change.enum, member.name)
        return bool(has_cause) and is_marker

    return [name for name in change.renumbered if not may_move(checklist.by_name[name])]


def with_other_branches(change: EnumChange, written: Sequence[str]) -> EnumChange:
    """A new member under an #if shifts those below it, in the builds that have it."""
    members, shifted, shift = change.enum.members, dict[str, tuple[int, int]](), 0
    for name in written:
        if name in change.added_inactive:
            shift += 1
        elif (member := members.get(name)) and member.is_explicit:
            shift = 0
        elif shift and member and member.value is not None and name not in change.added:
            shifted[name] = member.value, member.value + shift
    if change.renumbered:
        return replace(change, added_inactive=())
    return replace(change, renumbered=shifted)


def renumbered(change: EnumChange, names: list[str]) -> Suggestion:
    others = f", and {counted(len(names) - 1, 'other member')} moved too" if names[1:] else ""
    message = (
        f"{_old_and_new(change, names[0])}{others}; "
        "if these numbers are stored or sent, keep them and add new members at the end"
    )
    return Suggestion("renumbered", change.enum.location, change.enum, tuple(names), message)


def value_changed(site: StableEnum, change: EnumChange, names: Sequence[str]) -> Finding:
    members, (old, new) = change.enum.members, change.renumbered[names[0]]
    others = f", and renumbers {counted(len(names) - 1, 'other member')}" if names[1:] else ""
    fact = f"{site.describe()} changes {names[0]} from {old} to {new}{_builds(change)}{others}"
    shown = names[:_MOST_SHOWN]
    related = [Related(members[name].location, _old_and_new(change, name)) for name in shown]
    why = f"{site.why} says that its numbers must not change"
    found = finding("value-changed", site, fact, names, why, severity="error", related=related)
    return replace(found, end=None)


def not_compared(site: StableEnum, change: EnumChange) -> Finding | None:
    """Where values are not known, only appending is sure to keep them."""
    assert change.earlier
    before = change.earlier.real_values()
    now = [change.renamed.get(each.name, each.name) for each in change.enum.enumerators]
    unknown = [place for place, name in enumerate(before) if before[name] is None]
    kept = [name for name in now if name in before or name in change.added]
    if not unknown or kept[: unknown[-1] + 1] == list(before)[: unknown[-1] + 1]:
        return None
    return unchecked_finding(site, "its members have moved, and their values are not known")


def _old_and_new(change: EnumChange, name: str) -> str:
    old, new = change.renumbered[name]
    return f"{name} was {old} and is now {new}{_builds(change)}"


def _builds(change: EnumChange) -> str:
    return f" in builds that have {change.added_inactive[0]}" if change.added_inactive else ""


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
        line = project.text(enum.path).first_line(enum)
        written = (each.members for each in project.summary(path).enums if each.line == line)
        change = with_other_branches(change, next(written, "").split())
        moved, site = moved_members(change, checklist, self._context), self._if_stable(enum)
        if moved and not site:
            self.suggestions.setdefault(enum.identity, renumbered(change, moved))
        elif moved and site and is_own:
            for each in self._unaccepted(value_changed(site, change, moved)):
                self._report(value_changed(site, change, each.enumerators))
        elif site and is_own:
            self._report(not_compared(site, change))

    def _if_stable(self, enum: Enum) -> StableEnum | None:
        project, path = self._workspace.project, enum.path
        line = project.text(enum.path).first_line(enum)
        places = (each.location for each in enum.enumerators if each.location.path == path)
        last = max((each.line for each in places), default=line)
        directives = (each for each in project.summary(path).directives if each.action == "stable")
        if self._context.policy.declares_stable(enum):
            why = "stable-enums"
        elif any(line <= each.target_line <= last for each in directives):
            why = "a directive"
        elif forbids_renumbering(project.text(path).comments_around(line, last)):
            why = "its comment"
        else:
            return None
        place = Location(path, line)
        return StableEnum(name=enum.name, location=place, end=(last, 1), enum=enum, why=why)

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

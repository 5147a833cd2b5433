"""From the files that changed to the enums and sites that may have changed with them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from enumlint.copies.constants import constant_runs
from enumlint.copies.names import keys_of
from enumlint.copies.site import Copy
from enumlint.guard.users import definitions_in, enum_texts_in, includes_in, splicers_of, users_of
from enumlint.model.enums import Enum, values_by_name
from enumlint.model.facts import Facts, Failure
from enumlint.model.sites import Site
from enumlint.project.graph import Project
from enumlint.project.tree import UNIT_SUFFIXES, Edits
from enumlint.registry import language_of
from enumlint.semantics.questions import ReadEnums
from enumlint.syntax.enum_text import enum_texts
from enumlint.workspace.workspace import Workspace

T = TypeVar("T")


class AffectedEnum(NamedTuple):
    """An enum whose sites must be looked at. Without members, it is all that its file declares."""

    path: str
    name: str = ""
    members: tuple[str, ...] = ()
    is_scoped: bool = False
    highest: float = math.inf  # of its values

    @classmethod
    def of(cls, enum: Enum) -> "AffectedEnum":
        members = (*values_by_name(enum), *enum.inactive_names)
        values = (math.inf if each.value is None else each.value for each in enum.enumerators)
        highest = max(values, default=0) + len(enum.inactive_names)
        return cls(enum.location.path, enum.name, members, enum.is_scoped, highest)


@dataclass
class Trace:
    edits: Edits  # what turns the tree into its earlier state
    files: set[str] = field(default_factory=set)  # edited, or resting on something that was
    # Those that changed, or whose sites did in a way that matters to other sites.
    enums: set[AffectedEnum] = field(default_factory=set)
    earlier_enums: list[Enum] = field(default_factory=list)
    present_enums: list[Enum] = field(default_factory=list)

    def has_edited(self, site: Site) -> bool:
        return not self.files.isdisjoint(files_of(site))

    def reaches(self, site: Site) -> bool:
        """Whether the change can have put it at fault."""
        if (
            self.has_edited(site)
            or site.problem
            or not (site.enum or language_of(site.location.path))
        ):
            return True
        if not site.enum:  # a copy or a stub that is not yet paired
            own = keys_of(tuple(entry.text or "" for entry in site.entries))
            is_declared = isinstance(site, Copy) and bool(site.declared)
            return is_declared or any(
                not each.members or own & keys_of(each.members) for each in self.enums
            )
        members, home = values_by_name(site.enum), site.enum.location.path
        return any(
            each.path == home and (not each.members or not members.keys().isdisjoint(each.members))
            for each in self.enums
        )


def files_of(site: Site) -> set[str]:
    return {site.location.path, *(entry.location.path for entry in site.entries)}


def trace(workspace: Workspace, edits: Edits) -> Trace:
    found, project = Trace(edits, set(edits)), workspace.project
    if not edits:
        return found
    workspace.scan_ahead()
    sources = [name for name in edits if not name.endswith(project.tree.other_suffixes)]

    def texts() -> dict[str, set[tuple[str, str]]]:
        read = project.texts.source
        return {name: set(read(name).derived(definitions_in)) for name in sources}

    def runs() -> list[Enum]:
        return [
            run for name in sources for run in project.texts.source(name).derived(constant_runs)
        ]

    before, after = _in_both_states(workspace, edits, texts)
    for name in sources:
        names = {each for each, _ in before[name] ^ after[name]}
        found.files.update(users_of(project, name, names))
    found.files |= _cut_off(workspace, edits) | _by_other_includes(workspace, edits, sources)
    found.files |= splicers_of(project, found.files)
    _follow_enums(workspace, found)
    earlier_runs, present_runs = _in_both_states(workspace, edits, runs)
    found.earlier_enums += earlier_runs
    found.present_enums += present_runs
    _follow_sites(workspace, found)
    return found


def _in_both_states(workspace: Workspace, edits: Edits, look: Callable[[], T]) -> tuple[T, T]:
    with workspace.trying(edits):
        before = look()
    return before, look()


def _cut_off(workspace: Workspace, edits: Edits) -> set[str]:
    """The files that no longer include some header, however indirectly."""
    project = workspace.project
    now = {name: set(project.direct_includers(name)) for name in project.included_files}
    with workspace.trying(edits):
        saw = {
            header: set(project.includers(header))
            for header in project.included_files
            if not now.get(header, set()).issuperset(project.direct_includers(header))
        }
    return {path for header in saw for path in saw[header].difference(project.includers(header))}


def _by_other_includes(workspace: Workspace, edits: Edits, sources: list[str]) -> set[str]:
    """Another #if may choose other headers, and a further header may change an enum's macros."""
    project, found = workspace.project, set[str]()

    def includes() -> dict[str, dict[str, set[str]]]:
        return {name: includes_in(project.texts.source(name)) for name in sources}

    before, after = _in_both_states(workspace, edits, includes)
    for name in project.included_files & set(sources):
        old, new, seeing = before[name], after[name], project.files_that_see(name)
        if any(old[header] != new[header] for header in old.keys() & new.keys()):
            found |= seeing
        elif new.keys() - old.keys():
            headers = map(project.texts.source, project.included_by([name]))
            macros = {macro for each in headers for macro in each.macros}
            in_enums = {path: project.summary(path).enum_identifiers.split() for path in seeing}
            found.update(path for path in seeing if not macros.isdisjoint(in_enums[path]))
    return found


def _follow_enums(workspace: Workspace, found: Trace) -> None:
    """An enum may take its values from another, so those that name a changed one are read too."""
    project, seen = workspace.project, set[str]()
    homes = {name for name in found.files if not name.endswith(project.tree.other_suffixes)}
    while homes:
        seen |= homes
        (before, old_texts), (after, new_texts) = _in_both_states(
            workspace, found.edits, partial(_enums_and_texts, workspace, homes)
        )
        found.earlier_enums += before
        found.present_enums += after
        old, new = ({_without_places(enum): enum for enum in each} for each in (before, after))
        changed = {AffectedEnum.of((old | new)[key]) for key in old.keys() ^ new.keys()}
        changed |= {AffectedEnum(each.location.path) for each in after if each.is_truncated}
        # Clang was shown one configuration, and the text shows the others.
        changed |= {
            AffectedEnum(path, each.name, tuple(members), each.is_scoped)
            for path, text in old_texts ^ new_texts
            for each in enum_texts(text)
            for members in [dict(each.members()).keys()]
            if not any(one.path == path and members <= set(one.members) for one in changed)
        }
        found.enums |= changed
        homes = {
            path
            for enum in changed
            for path, names in users_of(project, enum.path, enum.members).items()
            if path not in seen
            and not names.isdisjoint(project.summary(path).enum_identifiers.split())
        }


def possible_homes(project: Project, paths: Iterable[str]) -> list[str]:
    """The files that may define an enum. In a header, a macro may hide the keyword."""
    own = (path for path in paths if not path.endswith(project.tree.other_suffixes))
    return [
        each for each in own if project.summary(each).has_enum or not each.endswith(UNIT_SUFFIXES)
    ]


def enums_in(workspace: Workspace, paths: Iterable[str]) -> list[Enum]:
    """As clang sees them."""
    results = workspace.ask(dict.fromkeys(sorted(paths), ReadEnums())).values()
    return [enum for each in results if not isinstance(each, Failure) for enum in each]


def _enums_and_texts(
    workspace: Workspace, paths: set[str]
) -> tuple[list[Enum], set[tuple[str, str]]]:
    project = workspace.project
    homes = possible_homes(project, paths & project.tree.files)
    texts = {(path, text) for path in homes for text in enum_texts_in(project.texts.source(path))}
    return enums_in(workspace, homes), texts


def _without_places(enum: Enum) -> object:
    members = tuple((each.name, each.key, each.conditions) for each in enum.enumerators)
    return enum.location.path, enum.name, members, enum.is_truncated


def _follow_sites(workspace: Workspace, found: Trace) -> None:
    """A stub follows its binding, a printer its parser, and a registry its calls in any file."""

    def contents() -> Counter[tuple[AffectedEnum, object]]:
        paths = workspace.scope.with_edited((), found.files)
        return Counter(
            (
                AffectedEnum.of(site.enum),
                (site.name, *((each.name, each.text) for each in site.entries)),
            )
            if site.enum
            else (AffectedEnum(site.location.path), site)
            for facts in workspace.facts(paths).values()
            if isinstance(facts, Facts)
            for site in facts.sites
            if site.matters_elsewhere()
        )

    before, after = _in_both_states(workspace, found.edits, contents)
    found.enums |= {enum for enum, _ in (before - after) + (after - before)}

"""From the files that changed to the enums and sites that may have changed with them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import Struct

from enumlint.copies.catalogue import constant_runs
from enumlint.copies.names import keys_of
from enumlint.copies.site import Copy
from enumlint.model.enums import Enum
from enumlint.model.facts import Failure
from enumlint.model.sites import Site
from enumlint.project.graph import Project
from enumlint.project.tree import HEADER_SUFFIXES, UNIT_SUFFIXES, Edits
from enumlint.registry import language_of
from enumlint.semantics.questions import ReadEnums
from enumlint.syntax.dependencies import declared_names, head_of
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import IDENTIFIER, encode, split_words
from enumlint.syntax.preprocessor import conditions_of
from enumlint.syntax.source import Source
from enumlint.workspace.workspace import Workspace

T = TypeVar("T")
Conditions = dict[str, set[str]]  # for each header as it is written, what it is included under
_CONSTANT_OR_ALIAS = re.compile(
    r"\b(?:using|typedef|constexpr|consteval)\b|^[^(]*\bconst\b[^(]*=|\bnamespace\s+\w+\s*="
)


class AffectedEnum(NamedTuple):
    """An enum whose sites must be looked at. Without members, it is all that its file declares."""

    path: str
    name: str = ""
    members: tuple[str, ...] = ()
    is_scoped: bool = False
    highest: float = math.inf  # of its values

    @classmethod
    def of(cls, enum: Enum) -> "AffectedEnum":
        members = (*enum.values, *enum.inactive_names)
        values = (math.inf if each.value is None else each.value for each in enum.enumerators)
        highest = max(values, default=0) + len(enum.inactive_names)
        return cls(enum.path, enum.name, members, enum.is_scoped, highest)


class Trace(Struct):
    edits: Edits  # what turns the tree into its earlier state
    files: set[str] = set()  # edited, or resting on something that was
    # Those that changed, or whose sites did in a way that matters to other sites.
    enums: set[AffectedEnum] = set()
    earlier_enums: list[Enum] = []
    present_enums: list[Enum] = []

    def reaches(self, site: Site) -> bool:
        """Whether the change can have put it at fault."""
        if site.stands_in(self.files) or site.problem or not (site.enum or language_of(site.path)):
            return True
        if not site.enum:  # a copy or a stub that is not yet paired
            own = keys_of(site.texts)
            is_declared = isinstance(site, Copy) and bool(site.declared)
            lists = (each.members for each in self.enums)
            return is_declared or any(not each or own & keys_of(each) for each in lists)
        members, home = site.enum.values, site.enum.path
        return any(
            each.path == home and (not each.members or not members.keys().isdisjoint(each.members))
            for each in self.enums
        )


def trace(workspace: Workspace, edits: Edits) -> Trace:
    found, project = Trace(edits, set(edits)), workspace.project
    if not edits:
        return found
    workspace.scan_ahead()
    texts = partial(map, project.text, list(filter(project.tree.is_c, edits)))
    states = _in_both_states(workspace, edits, lambda: [each.source for each in texts()])
    for old, new in zip(*states, strict=True):
        changed = old.derived(definitions_in) ^ new.derived(definitions_in)
        found.files.update(users_of(project, new.name, {name for name, _ in changed}))
        includes = old.derived(includes_in), new.derived(includes_in)
        found.files |= _by_other_includes(project, new.name, *includes)
    found.files |= _cut_off(workspace, edits)
    found.files |= splicers_of(project, found.files)
    _follow_enums(workspace, found)
    for old, new in zip(*states, strict=True):
        found.earlier_enums += old.derived(constant_runs)
        found.present_enums += new.derived(constant_runs)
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


def _by_other_includes(project: Project, name: str, old: Conditions, new: Conditions) -> Set[str]:
    """Another #if may choose other headers, and a further header may change an enum's macros."""
    seeing = project.files_that_see(name) if name in project.included_files else frozenset()
    if any(old[header] != new[header] for header in old.keys() & new.keys()):
        return seeing
    headers = project.included_by([name]) if seeing and new.keys() - old.keys() else ()
    macros = {macro for each in headers for macro in project.text(each).source.macros}
    return {path for path in seeing if macros and macros & set(project.summary(path).enum_words)}


def _follow_enums(workspace: Workspace, found: Trace) -> None:
    """An enum may take its values from another, so those that name a changed one are read too."""
    project, seen = workspace.project, set[str]()
    homes = {name for name in found.files if project.tree.is_c(name)}
    while homes:
        seen |= homes
        look = partial(_enums_and_texts, workspace, homes)
        (before, old_texts), (after, new_texts) = _in_both_states(workspace, found.edits, look)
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
            if path not in seen and not names.isdisjoint(project.summary(path).enum_words)
        }


def possible_homes(project: Project, paths: Iterable[str]) -> list[str]:
    """The files that may define an enum. In a header, a macro may hide the keyword."""
    own = (path for path in paths if project.tree.is_c(path))
    return [one for one in own if project.summary(one).has_enum or not one.endswith(UNIT_SUFFIXES)]


def enums_in(workspace: Workspace, paths: Iterable[str]) -> list[Enum]:
    """As clang sees them."""
    results = workspace.ask(dict.fromkeys(sorted(paths), ReadEnums())).values()
    return [enum for each in results if not isinstance(each, Failure) for enum in each]


def _enums_and_texts(
    workspace: Workspace, paths: set[str]
) -> tuple[list[Enum], set[tuple[str, str]]]:
    project = workspace.project
    homes = possible_homes(project, paths & project.tree.files)
    texts = {(path, text) for path in homes for text in enum_texts_in(project.text(path).source)}
    return enums_in(workspace, homes), texts


def _without_places(enum: Enum) -> object:
    members = tuple((each.name, each.key, each.conditions) for each in enum.enumerators)
    return enum.path, enum.name, members, enum.is_truncated


def _follow_sites(workspace: Workspace, found: Trace) -> None:
    """A stub follows its binding, a printer its parser, and a registry its calls in any file."""

    def contents() -> Counter[tuple[AffectedEnum, object]]:
        sites = workspace.sites_in(workspace.scope.with_edited((), found.files))
        return Counter(_contents(site) for site in sites if site.matters_elsewhere())

    before, after = _in_both_states(workspace, found.edits, contents)
    found.enums |= {enum for enum, _ in (before - after) + (after - before)}


def _contents(site: Site) -> tuple[AffectedEnum, object]:
    if not site.enum:
        return AffectedEnum(site.path), site
    return AffectedEnum.of(site.enum), (site.name, *((one.name, one.text) for one in site.entries))


def users_of(project: Project, home: str, names: Iterable[str]) -> dict[str, set[str]]:
    """Those that use what `home` declares, each with the names that it does so by.

    Those may be other macros, constants and aliases that rest on it.
    """
    used: dict[str, set[str]] = defaultdict(set)
    queue = [(home, set(names))]
    for path, own in queue:
        for user, found in _direct_users(project, path, own):
            fresh = found - used[user]
            used[user] |= fresh
            if fresh and user in project.included_files:
                defined = project.text(user).source.derived(definitions_in)
                derived = {name for name, text in defined if fresh & set(split_words(text))}
                queue.append((user, derived - used[user]))
    return dict(used)


def _direct_users(project: Project, home: str, names: set[str]) -> Iterator[tuple[str, set[str]]]:
    if not names:
        return
    seeing = project.files_that_see(home)
    macros = names & project.text(home).source.macros.keys()
    # A header may use a macro without including it, and leave that to its includers.
    beside = project.included_by(seeing) - seeing if macros else set()
    for paths, own in ((seeing, names), (beside, macros)):
        wanted = {encode(name): name for name in own}
        for path in sorted(paths):
            if found := wanted.keys() & project.text(path).words:
                yield path, {wanted[word] for word in found}


def splicers_of(project: Project, names: Iterable[str]) -> set[str]:
    """The files that include one of these as a part of their own enum, table or function."""
    queue = list(names)
    found = set[str]()
    for name in queue:
        for includer in set(project.direct_includers(name)) - found:
            data = project.text_bytes(includer)
            is_late = 0 <= data.find(b"{") < data.rfind(encode(name.rpartition("/")[2]))
            if is_late or not name.endswith(HEADER_SUFFIXES):
                found.add(includer)
                queue.append(includer)
    return found


def definitions_in(source: Source) -> set[tuple[str, str]]:
    """The name and text of its macros, constants and aliases."""
    return {(name, _text(source, start, end)) for name, start, end in _spans(source)}


def enum_texts_in(source: Source) -> set[str]:
    outline = source.outline
    enums = (each for each in outline.declarations if each.is_enum)
    return {_text(source, outline.first_offset(each), each.end) for each in enums}


def includes_in(source: Source) -> Conditions:
    conditions = defaultdict(set)
    for offset, header in source.headers.items():
        conditions[header].add(_text(source, offset, offset))
    return conditions


def _spans(source: Source) -> Iterator[tuple[str, int, int]]:
    for line in source.preprocessor_lines:
        if line.keyword in ("define", "undef") and (macro := IDENTIFIER.match(line.argument)):
            yield macro[0], line.start, line.end
    outline = source.outline
    for each in outline.declarations:
        if not each.is_enum and _CONSTANT_OR_ALIAS.search(head := head_of(outline, each)):
            for name in declared_names(head):
                yield name, outline.first_offset(each), each.end


def _text(source: Source, start: int, end: int) -> str:
    """With the #if conditions around it, and without its indentation and blank lines."""
    branch = source.branch_at(start)
    conditions = ("0",) if branch.is_disabled else conditions_of(branch)
    lines = (" ".join(line.split()) for line in source.code[start:end].split("\n"))
    return "\n".join([*conditions, *filter(None, lines)])

"""C and C++ enums that copy each other.

Namesakes abound. So two are a pair only if the code ties them, or if they agreed before a change.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from enumlint.copies.catalogue import FEWEST_SHARED, Catalogue, KnownEnum, constant_runs, read_enums
from enumlint.copies.fit import Fit
from enumlint.copies.names import is_a_family, match_names, stems_of, type_likeness
from enumlint.copies.pairing import best_pair
from enumlint.copies.site import Copy, declared_originals, names_in_comments
from enumlint.copies.ties import Tie, Ties, do_values_cross
from enumlint.model.enums import ANONYMOUS, EarlierEnum, Enum, EnumChange
from enumlint.model.locations import Location
from enumlint.model.names import unqualified
from enumlint.model.sites import Entry
from enumlint.project.graph import Project
from enumlint.reading.feature import Lookup
from enumlint.syntax.lexer import comments, encode

_SHARED = 0.55  # of the smaller one's names
_MEMBER = re.compile(r"\w+(?:\s*=[^,}]*[^\s,}])?")


class _Twins(Struct, frozen=True, array_like=True):
    copy: KnownEnum
    originals: tuple[KnownEnum, ...]
    tie: Tie
    declared: str = ""


def find_twins(lookup: Lookup, paths: set[str]) -> Iterator[Copy]:
    project = lookup.project
    summaries = {path: project.summary(path) for path in paths if project.tree.is_c(path)}
    if not (paths := {path for path, each in summaries.items() if each.enums or each.directives}):
        return
    question = "twins", sorted(paths), lookup.ownership.patterns
    own = lookup.remembered(question, list[_Twins], lambda: list(_twins(lookup, paths)))
    enums = read_enums(lookup, (each for twins in own for each in (twins.copy, *twins.originals)))
    for twins in own:
        enum = enums.get(twins.copy) if twins.copy.members else _run_at(project, twins.copy)
        if not isinstance(enum, Enum):
            continue
        copy = replace(as_copy(enum, lookup), declared=twins.declared)
        originals = {each: enums[each] for each in twins.originals if each in enums}
        if paired := best_pair(copy, originals, is_tied=True):
            is_cast = twins.tie in ("cast", "assertion")
            cross = twins.tie != "converter" and do_values_cross(paired, lookup, is_cast)
            side = paired.enum.name if paired.enum else ""
            yield replace(paired, values_cross=cross, original_side=side)


def _run_at(project: Project, start: KnownEnum) -> Enum | None:
    """The constants from that line on."""
    for run in project.text(start.path).source.derived(constant_runs):
        members = tuple(each for each in run.enumerators if each.location.line >= start.line)
        if members and members[0].location.line == start.line:
            return replace(run, location=members[0].location, enumerators=members)
    return None


def _twins(lookup: Lookup, paths: set[str]) -> Iterator[_Twins]:
    project, ownership = lookup.project, lookup.ownership
    catalogue, ties = Catalogue(project), Ties(project, ownership)
    enums = {(each.path, each.line): each for each in catalogue.enums if each.path in paths}
    for path in sorted(paths):
        for each in project.summary(path).directives:  # one may stand above some constants
            enums.setdefault((path, each.target_line), KnownEnum(path, each.target_line, "", ()))
    for enum in enums.values():
        if declared := _declared(project, enum):
            others = tuple(each for each in catalogue.called(declared) if each != enum)
            yield _Twins(enum, others, "directive", declared)
        elif len(enum.members) >= FEWEST_SHARED and ownership.is_own(enum.path):
            yield from islice(_tied(lookup, ties, enum, catalogue.like("", enum.members)), 1)


def _tied(lookup: Lookup, ties: Ties, enum: KnownEnum, alike: list[KnownEnum]) -> Iterator[_Twins]:
    project, is_test = lookup.project, lookup.ownership.is_test
    for other in alike:
        may_follow = _is_the_copy(project, enum, other) or ties.follows(enum, other)
        if not may_follow or is_test(other.path) or _declared(project, other):
            continue
        matched = match_names(enum.members, other.members)
        is_alike = len(matched) >= max(FEWEST_SHARED, _SHARED * len(enum.members))
        if is_alike and (tie := ties.between(enum, other, matched)):
            is_c = _is_c(project, other)
            rivals = (each for each in alike if each != other and _is_c(project, each) == is_c)
            overlap = _overlap(enum, other, matched)
            if not any(_is_closer_twin(ties, enum, rival, overlap) for rival in rivals):
                yield _Twins(enum, (other,), tie)


def _is_closer_twin(ties: Ties, enum: KnownEnum, rival: KnownEnum, overlap: float) -> bool:
    """A file that casts to one enum of an API names its relatives too, which looks like a tie."""
    matched = match_names(enum.members, rival.members)
    return _overlap(enum, rival, matched) > overlap and bool(ties.between(enum, rival, matched))


def _overlap(one: KnownEnum, other: KnownEnum, matched: Mapping[str, str]) -> float:
    return len(matched) / (len(one.members) + len(other.members) - len(matched))


def _declared(project: Project, enum: KnownEnum) -> str:
    return declared_originals(project.summary(enum.path).directives).get(enum.line, "")


def _is_the_copy(project: Project, one: KnownEnum, other: KnownEnum) -> bool:
    """A C++ wrapper copies the C enum that it includes. Otherwise the smaller is, or the C API."""
    is_c = _is_c(project, one)
    if is_c == _is_c(project, other) or other.path in project.files_that_see(one.path):
        return False
    if one.path in project.files_that_see(other.path):
        return not is_c
    return (len(one.members), not is_c) < (len(other.members), is_c)


def _is_c(project: Project, enum: KnownEnum) -> bool:
    return not project.summary(enum.path).looks_like_cpp and enum.path.endswith((".h", ".h.in"))


def as_copy(enum: Enum, lookup: Lookup) -> Copy:
    path, file = enum.path, lookup.project.text(enum.path)
    line, text, source, entries = file.first_line(enum), file.written, file.source, []
    for member in enum.enumerators:
        place, span = member.location, None
        if place.path == path and not is_a_family(enum.name):
            written = _MEMBER.match(source.code, source.offset_of(place))
            span = written.span() if written and written[0].startswith(member.name) else None
        entries.append(Entry(place, text=member.name, value=member.value, span=span))
    spans = [each.span for each in entries if each.span]
    remarks = comments(text[spans[0][0] : text.find("}", spans[-1][1])] if spans else "")
    head, is_named = file.line(line), not enum.name.endswith(ANONYMOUS)
    return Copy(
        name=unqualified(enum.name) if is_named else f"{enum.enumerators[0].name}...",
        location=Location(path, line, len(head) - len(head.lstrip()) + 1),
        entries=tuple(entries),
        is_generated=lookup.ownership.is_generated(path),
        extent=(0, 0) if enum.is_scoped else (0, len(text)),
        noted=names_in_comments(each[0] for each in remarks),
    )


def former_twins(
    change: EnumChange, changes: Mapping[Enum, EnumChange], lookup: Lookup
) -> Iterator[Copy]:
    """As copies of the changed enum. One that is not among `changes` is taken to be as it was."""
    assert change.earlier
    enum, earlier = change.enum, change.earlier
    for twin in _candidates(enum, earlier, lookup):
        before = changes[twin].earlier if twin in changes else EarlierEnum.of(twin)
        if twin.identity == enum.identity or not before or not _agree(earlier, before):
            continue
        copy, names = as_copy(twin, lookup), tuple(twin.values)
        if is_a_family(twin.name):  # whose neighbours may be about something else
            own = match_names(names, earlier.names) | match_names(names, tuple(enum.values))
            copy = replace(copy, entries=tuple(each for each in copy.entries if each.text in own))
        side = enum.path if copy.name == unqualified(enum.name) else enum.name
        yield replace(Fit(copy, enum).paired(), values_cross=True, original_side=side)


def _candidates(enum: Enum, earlier: EarlierEnum, lookup: Lookup) -> Iterator[Enum]:
    project, real = lookup.project, tuple(earlier.real_values())
    if len(real) < FEWEST_SHARED:
        return
    alike = Catalogue(project).with_nearly_all(real)
    own = (each for each in alike if not lookup.ownership.is_vendored(each.path))
    yield from (each for each in read_enums(lookup, own).values() if isinstance(each, Enum))
    stems = sorted(map(encode, stems_of(real).values()), key=len, reverse=True)
    for path in () if is_a_family(enum.name) else project.sources:
        if all(map(project.text(path).squashed.__contains__, stems[: len(stems) // 2 + 1])):
            yield from project.text(path).source.derived(constant_runs)


def _agree(one: EarlierEnum, other: EarlierEnum) -> bool:
    """Three members such as Low, Medium and High agree by chance, unless the enums are akin."""
    own, theirs = one.real_values(), other.real_values()
    matched = match_names(tuple(own), tuple(theirs))
    is_akin = type_likeness(unqualified(one.name), unqualified(other.name)) > 0
    return (
        len(matched) == len(own)
        and (len(own) == len(theirs) or is_a_family(other.name))
        and (len(own) > FEWEST_SHARED or is_akin)
        and all(own[name] is not None and own[name] == theirs[matched[name]] for name in own)
    )

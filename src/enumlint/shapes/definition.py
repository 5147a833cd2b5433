"""duplicate-value and stale-marker: a number that was copied, or a count that was outgrown.

An enum's definition is a site only where its text suggests such a fault. Parsing every header's
enums would double a run's time.
"""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import ClassVar

from msgspec.structs import asdict, replace

from enumlint.model import vocabulary
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.findings import NAMES, Finding, Related, Verdict
from enumlint.model.groups import grouped
from enumlint.model.names import Affixes, listed, lower_words, lowered, unqualified, words
from enumlint.model.sites import EnumDefinition
from enumlint.model.vocabulary import ALIASES
from enumlint.reading.feature import Shape, matching
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.rows import Row
from enumlint.rules.findings import finding
from enumlint.rules.judge import Criteria
from enumlint.rules.situation import Checklist, Context, abbreviates
from enumlint.semantics.unit import Unit
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.declarations import first_token
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import IDENTIFIER, comments
from enumlint.syntax.tokens import Stream

_LASTS = frozenset({"max", "maximum", "last"})
_FIRST_FEW = 8
_SAYS_NOTHING = frozenset(
    {"value", "val", "enum", "entry", "entries", "values", "id", "index", "type", "types", "of"}
)
MARKING = _LASTS | vocabulary.COUNTS | {"end"}
MOST_DUPLICATES = 2  # with more, sharing a value is the enum's habit
_FEWEST_NUMBERED = 4
_ALIKE = 0.75
_SHIFT = re.compile(r"(?:(\w+)<<|BIT|Bit|bit)(\d\w*)")
_SAYS_ALIAS = re.compile(
    r"(?i)alias|deprecat|same|compat|legacy|synonym|old name|renamed|obsolete"
    r"|shar|overlap|reuse|also|equiv|identical"
)


def is_bare_marker(name: str, members: Sequence[str], enum_name: str | None) -> bool:
    """`kMaxValue` and `NUM_INKS` speak for all of `Ink`. `LAST_DARK` speaks for a part."""
    others = [each for each in members if MARKING.isdisjoint(lower_words(each))]
    prefix, suffix = Affixes.shared_by(others)
    own = lowered((*prefix, *suffix, *words(enum_name or "")))
    rest = [word for word in lower_words(name) if word not in MARKING and word not in own]
    return len(rest) < len(lower_words(name)) and all(
        word in _SAYS_NOTHING
        or word.removesuffix("s") in own
        or word.removesuffix("es") in own
        or (enum_name is None and len(rest) == 1)  # it may yet be the enum's name
        for word in rest
    )


def stale_markers(site: EnumDefinition, criteria: Criteria) -> Iterator[Finding]:
    enum, (checklist, _, context) = site.enum, criteria
    assert enum and checklist
    members, names = enum.enumerators, list(enum.values)
    known = (each for each in members[2:] if each.value is not None)
    markers = [each for each in known if not MARKING.isdisjoint(lower_words(each.name))]
    for marker in markers:
        if not is_bare_marker(marker.name, names, unqualified(enum.name)):
            continue
        # A last-member marker has the value of one. A count is one more.
        is_alias = marker.is_explicit and len(checklist.aliases[marker.key]) > 1
        is_last = is_alias and not _LASTS.isdisjoint(lower_words(marker.name))
        first_outside = (marker.value or 0) + (is_last or not marker.is_explicit)
        beyond = _beyond(checklist, markers, first_outside)
        if not beyond or _is_meant(enum, context, marker, beyond):
            continue
        entry = next((each for each in site.entries if each.name == marker.name), None)
        stale = partial(finding, "stale-marker", site, entry=entry)
        if marker.is_explicit and _is_written_after(marker, beyond, enum):
            fact = f"in {site.describe()}, {NAMES} is too small to cover {listed(beyond)}"
            yield stale(fact, [marker.name], f"{NAMES} is {marker.value}")
        elif not is_last and marker is markers[-1]:  # or else a later marker counts the rest
            uses = context.uses(enum, [marker.name])[marker.name]
            size = next((use for use in uses if use.kind == "size"), None)
            if size and not _are_set_apart(enum, context, beyond):
                fact = f"in {site.describe()}, {NAMES} stands before {listed(beyond)}"
                array = Related(size.location, f"this array has no slot for {listed(beyond)}")
                yield stale(fact, [marker.name], related=[array])


def _is_meant(enum: Enum, context: Context, marker: Enumerator, beyond: list[str]) -> bool:
    """It counts an enum that starts at one, or ends a range that the code keeps others out of."""
    members, parts = enum.enumerators, lower_words(marker.name)
    if not vocabulary.COUNTS.isdisjoint(parts):
        return marker.value == len({each.value for each in members if each is not marker})
    starts = {partner for word in parts for partner in vocabulary.PARTNERS.get(word, ())}
    if all(starts.isdisjoint(lower_words(each.name)) for each in members):
        return False
    return _are_set_apart(enum, context, beyond)


def _are_set_apart(enum: Enum, context: Context, names: list[str]) -> bool:
    # The first few mostly settle it, and a search for hundreds is slow.
    groups = (names[:_FIRST_FEW], names[_FIRST_FEW:])
    uses = (each for group in filter(None, groups) for each in context.uses(enum, group).values())
    return any(use.kind == "compared" for each in uses for use in each)


def _beyond(checklist: Checklist, markers: list[Enumerator], value: int) -> list[str]:
    """The real members that carry on from `value`, one after the other. A jump is meant."""
    by_value = {
        each.value: each
        for each in reversed(checklist.enum.enumerators)
        if each not in markers and not each.is_derived and each.name not in checklist.sentinels
    }
    beyond = []
    while value in by_value and value - 1 in checklist.enum.values.values():
        beyond.append(by_value[value].name)
        value += 1
    return beyond


def _is_written_after(marker: Enumerator, beyond: list[str], enum: Enum) -> bool:
    """Members that follow a marker may be meant to lie outside it. Those before it cannot be."""
    is_dense = all((enum.values[name] or 0) < 2 * len(enum.members) + 2 for name in beyond)
    return enum.places[beyond[0]] < enum.places[marker.name] and is_dense


def duplicate_values(site: EnumDefinition, criteria: Criteria) -> Iterator[Finding]:
    checklist = criteria.checklist
    assert checklist
    written = (checklist.by_name[each.name] for each in site.entries if each.name and each.text)
    known = (each for each in written if each.value is not None)
    numbered = [each for each in known if not _may_be_an_alias(checklist, each)]
    by_value = grouped((each.value, each) for each in numbered)
    shared = [group for group in by_value.values() if len(group) > 1]
    may_be_a_habit = len(shared) > 1 and len(numbered) < 10 * MOST_DUPLICATES
    if len(by_value) < _FEWEST_NUMBERED or len(shared) > MOST_DUPLICATES or not _is_a_run(numbered):
        return
    for first, second, *more in shared:
        # Each group of flags may have a zero of its own.
        are_zeros = first.value == 0 and numbered.index(second) > numbered.index(first) + 1
        is_explained = first.name in site.explained or second.name in site.explained
        if more or are_zeros or is_explained or _are_synonyms(first.name, second.name, checklist):
            continue
        entry = next(each for each in site.entries if each.name == second.name)
        fact = f"in {site.describe()}, {first.name} and {second.name} are both {entry.text}"
        found = finding("duplicate-value", site, fact, [first.name, second.name], entry=entry)
        yield replace(found, is_doubtful=may_be_a_habit)


def _may_be_an_alias(checklist: Checklist, member: Enumerator) -> bool:
    stem = lowered(checklist.affixes.stem(member.name))
    return member.name in checklist.sentinels or not ALIASES.isdisjoint(stem)


def _is_a_run(members: list[Enumerator]) -> bool:
    """Most members are one more than the one before, or twice as much."""
    values = [each.value or 0 for each in members]
    steps = [(one, other) for one, other in pairwise(values) if one != other]
    counting = sum(other == one + 1 for one, other in steps)
    doubling = sum(other == max(1, 2 * one) for one, other in steps)
    falling = sum(other < one for one, other in steps)
    return max(counting, doubling) >= _ALIKE * len(steps) and falling <= 2


def _are_synonyms(one: str, other: str, checklist: Checklist) -> bool:
    """As in `GRAY` and `GREY`, `WAIT` and `WAIT_EXT`, `MSG` and `MESSAGE`, `V760` and `V770`."""
    stems = sorted(map(checklist.affixes.bare, (one, other)), key=len)
    own, theirs = set(lower_words(one)), set(lower_words(other))
    is_alike = difflib.SequenceMatcher(None, stems[0], stems[1]).ratio() >= _ALIKE
    is_respelled = is_alike and len(own & theirs) <= len(checklist.affixes.prefix)
    are_versions = re.sub(r"\d{2,}", "", one) == re.sub(r"\d{2,}", "", other)
    return is_respelled or are_versions or own <= theirs or theirs <= own or abbreviates(*stems)


def may_be_faulty(code: str) -> bool:
    return any(_is_suspect(each.members()) for each in enum_texts(code))


def _is_suspect(members: list[tuple[str, str]]) -> bool:
    numbers = [number for _, written in members if (number := _number(written)) is not None]
    if 2 * len(numbers) > len(members) and 0 < len(numbers) - len(set(numbers)) <= MOST_DUPLICATES:
        return True
    for at, (name, written) in enumerate(members):
        if at < 2 or MARKING.isdisjoint(lower_words(name)):
            continue
        is_last = at == len(members) - 1
        names_its_neighbour = members[at - 1][0] in IDENTIFIER.findall(written)
        is_odd = (written and not names_its_neighbour) or (not is_last and not members[at + 1][1])
        if is_odd and is_bare_marker(name, [each for each, _ in members], None):
            return True
    return False


def _number(written: str) -> int | None:
    """Of a literal, or of a shift such as `1 << 3` or `BIT(3)`."""
    bare = re.sub(r"[\s()]", "", written)
    if shift := _SHIFT.fullmatch(bare):
        base, places = number_in(shift[1] or "1"), number_in(shift[2])
        return None if base is None or places is None else base << min(places, 64)
    return number_in(bare) if bare[:1].isdigit() else None


class _DefinitionListing(Listing, kw_only=True):
    stands_apart: ClassVar[bool] = True

    def is_likely_a_site(self, unit: Unit) -> bool:
        return False

    def may_be_a_site(self, unit: Unit) -> bool:
        return True

    def may_be_reported(self) -> bool:
        return False

    def ask(self, candidate: Candidate) -> None:
        """The enum is found by its place."""

    def resolve(self, candidate: Candidate) -> Iterator[EnumDefinition]:
        source, rows = candidate.unit.target, {row.key: row for row in self.rows}
        first = source.locate(candidate.stream.tokens[self.rows[0].extent.start].at)
        heads = ((one, one.enumerators[0]) for one in candidate.questions.enums_in([source.name]))
        own = (one for one, head in heads if head.location.line == first.line and head.name in rows)
        enum = next(own, None)
        if enum is None or enum.is_truncated:
            return
        names = filter(rows.__contains__, enum.members)
        entries = (replace(candidate.entry(rows[name]), name=name) for name in names)
        site = replace(candidate.placed(), name=enum.name, enum=enum, entries=tuple(entries))
        lines, explained = candidate.unit.project.text(source.name).written.split("\n"), []
        for previous, each in pairwise(enum.enumerators):
            above = max(0, min(previous.location.line, each.location.line - 1))
            remarks = _comments(lines[above : each.location.line])
            if each.location.path == source.name and _SAYS_ALIAS.search(remarks):
                explained.append(each.name)
        yield EnumDefinition(**asdict(site), explained=tuple(explained))


def _comments(lines: list[str]) -> str:
    text = "\n".join(lines)
    attributes = re.findall(r"(?i)\w*deprecated\w*\s*[(\]=]", text)
    return " ".join([*(match[0] for match in comments(text)), *attributes])


def find(stream: Stream) -> Iterator[Listing]:
    for keyword in stream.find("enum"):
        opener = stream.until(range(keyword, len(stream)), ("{", ";", ")", "=")).stop
        if stream.text[opener] != "{" or stream.body_around(keyword):
            continue
        rows, members = [], []
        for each in stream.arguments(opener):
            name, written = stream.text[each.start], stream.spell(each).partition("=")[2]
            members.append((name, written))
            rows.append(Row(each, name, None if _number(written) is None else written.strip()))
        if _is_suspect(members):
            first = first_token(stream, keyword)
            yield _DefinitionListing(first=first, extent=stream.group(opener), rows=rows)


def _judge(site: EnumDefinition, criteria: Criteria) -> Verdict:
    is_own = site.enum and not criteria.context.is_foreign(site.enum)
    findings = (*stale_markers(site, criteria), *duplicate_values(site, criteria)) if is_own else ()
    findings = tuple(replace(each, needs_change=True) for each in findings)
    return Verdict(site, "complete", "it is an enum's definition", findings=findings)


SHAPE = Shape(
    site_types=(EnumDefinition,),
    trigger=may_be_faulty,
    macro_trigger=matching(),
    find=find,
    judge=_judge,
)

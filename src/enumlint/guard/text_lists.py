"""Lists of an enum's members in any kind of text, found by their names alone."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from enumlint.check.analysis import Analysis
from enumlint.check.context import ProjectContext
from enumlint.copies.catalogue import FEWEST_SHARED
from enumlint.copies.names import is_a_family, parts_of, stems_of
from enumlint.model import limits
from enumlint.model.enums import EnumChange
from enumlint.model.findings import Suggestion
from enumlint.model.locations import Location
from enumlint.model.names import listed
from enumlint.model.sites import Site
from enumlint.project.tree import HEADER_SUFFIXES, UNIT_SUFFIXES
from enumlint.rules.intent import is_count
from enumlint.syntax.lexer import Lines, encode, only_strings, plain_text, squash_bytes
from enumlint.workspace.workspace import Workspace

_NEARLY_ALL = 0.8  # of the members
_MOST_FATES = 3
_WIDEST_GAP = 40  # lines between two members
_WIDEST_GAP_IN_PROSE = 6  # between plain words, which any text may have by chance
_NAME = re.compile(r"(?<!\w)\w{1,100}+(?:-\w{1,100}+){0,8}+")
_TWO_WORDS = re.compile(r" (?!or |and )([a-z]+) [a-z]+\b")
_FONT = re.compile(r"\\f[BIPR]")  # of a manual page
_Frame = tuple[str, str]  # what a list writes before and after each member's own words
_CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:change[-_]?logs?|changes|news|history|release[-_]?notes|whats[-_]?new)"
    r"(?:[-_./]|$)"
)
_BASELINE = re.compile(rb'\{\s*"version": \d+,\s*"enums": ')


class _Mention(NamedTuple):
    line: int
    member: str
    spelling: str

    @property
    def is_plain_word(self) -> bool:
        return len(parts_of(self.spelling)) == 1


class TextSearch:
    """Names are compared without case, punctuation, or the prefix that they share."""

    def __init__(self, change: EnumChange, added: list[str]) -> None:
        assert change.earlier
        self.change, self._added, self._gone = change, added, change.gone()
        self._old = change.earlier.real_values().keys()
        stems = stems_of(tuple(change.enum.values)) | stems_of(change.earlier.names)
        stems |= {name: _stem_beside(name, stems, self._old) for name in (*added, *change.renamed)}
        self._stems = {name: stems[name] for name in (*self._old, *added, *change.renamed)}
        self._members = {stem: name for name, stem in reversed(self._stems.items())}
        self._sought = sorted({encode(stems[name]) for name in self._old}, key=len, reverse=True)
        self._needed = max(FEWEST_SHARED, _NEARLY_ALL * len(self._sought))

    def may_be_in(self, squashed: bytes) -> bool:
        """It gives up as soon as too many names are absent."""
        spare = len(self._sought) - self._needed
        return all((spare := spare - (stem not in squashed)) >= 0 for stem in self._sought)

    def suggestions(self, path: str, text: str) -> Iterator[tuple[range, Suggestion]]:
        """Each with the lines of its list. A file that has the new member by now gets none."""
        by_frame = self._mentions(_FONT.sub(" ", text))
        for frame, mentions in by_frame.items():
            present = {each.member for own in (frame, ("", "")) for each in by_frame.get(own, ())}
            for run in _runs(mentions):
                had = {each.member: each.spelling for each in run if each.member in self._old}
                is_prose = all(each.is_plain_word for each in run)
                if len(had) >= max(self._needed, FEWEST_SHARED + is_prose):
                    lines = range(run[0].line, run[-1].line + 1)
                    for names, message in self._advice(had, present):
                        place, enum = Location(path, lines.start), self.change.enum
                        yield lines, Suggestion("place", place, enum, tuple(names), message)

    def _advice(self, had: dict[str, str], present: set[str]) -> Iterator[tuple[list[str], str]]:
        known = {self._stems[name] for name in present}
        if names := [name for name in self._added if self._stems[name] not in known]:
            share = "all" if len(had) == len(self._old) else f"{len(had)} of"
            whose = f"the {len(self._old)} other members of {self.change.enum.name}"
            yield names, f"this list may need {listed(names)}, because it has {share} {whose}"
        gone = self._gone.items()
        if names := [old for old, new in gone if old in had and self._stems.get(new) not in known]:
            fates = (f"{had[name]}, which {self.change.fate_of(name)}" for name in names)
            yield names, f"this list still has {'; and '.join(islice(fates, _MOST_FATES))}"

    def _mentions(self, text: str) -> dict[_Frame, list[_Mention]]:
        lines, by_frame = Lines(text), defaultdict(list)
        readings = {name: list(self._readings(name)) for name in set(_NAME.findall(text))}
        for match in _NAME.finditer(text):
            for frame, member in readings[match[0]]:
                mention = _Mention(lines.position(match.start())[0], member, match[0])
                if not mention.is_plain_word or not _is_in_a_sentence(match, readings):
                    by_frame[frame].append(mention)
        return by_frame

    def _readings(self, name: str) -> Iterator[tuple[_Frame, str]]:
        parts = parts_of(name)
        for start in range(len(parts)):
            for end in range(start + 1, len(parts) + 1):
                if member := self._members.get("".join(parts[start:end])):
                    yield ("".join(parts[:start]), "".join(parts[end:])), member


def _is_in_a_sentence(word: re.Match[str], readings: Mapping[str, object]) -> bool:
    """It does not start its line, and other words follow it."""
    following = _TWO_WORDS.match(word.string, word.end())
    before = word.string[max(0, word.start() - 40) : word.start()].rpartition("\n")[2]
    is_first = not before.strip(" \t-*#|.")
    return following is not None and not is_first and not readings.get(following[1])


def _stem_beside(name: str, stems: dict[str, str], old: Iterable[str]) -> str:
    """Without what the old members leave out, though the new ones may share less with them."""
    whole = "".join(parts_of(name))
    before, _, after = "".join(parts_of(first := next(iter(old)))).rpartition(stems[first])
    is_alike = whole.startswith(before) and whole.endswith(after)
    return (is_alike and whole.removeprefix(before).removesuffix(after)) or stems[name]


def _runs(mentions: list[_Mention]) -> Iterator[list[_Mention]]:
    run = list[_Mention]()
    for each in mentions:
        gap = _WIDEST_GAP_IN_PROSE if each.is_plain_word else _WIDEST_GAP
        if run and each.line - run[-1].line > gap:
            yield run
            run = []
        run.append(each)
    yield run


def lists_in_text(
    workspace: Workspace, changes: Iterable[EnumChange], analysis: Analysis
) -> Iterator[Suggestion]:
    """One for each file and event. In C and C++, only strings count."""
    searches = list(_searches(workspace, changes))
    reported = {each.site for each in analysis.findings() if each.site}
    sites = {*reported, *(each.site for each in analysis.verdicts if each.site.gap_rule)}
    for path, data, squashed in _texts(workspace) if searches else ():
        own = [each for each in searches if each.may_be_in(squashed)]
        if not own or workspace.ownership.is_generated(path):
            continue
        text = plain_text(data)
        text = only_strings(text) if path.endswith(UNIT_SUFFIXES + HEADER_SUFFIXES) else text
        for search in own:
            found = dict[bool, Suggestion]()
            for lines, each in sorted(search.suggestions(path, text), key=lambda one: one[0].start):
                # A site knows best whether it needs a new member.
                is_new = each.enumerators[0] in search.change.added
                if not _is_a_site(each, lines, sites if is_new else reported):
                    found.setdefault(is_new, each)
            yield from found.values()


def _searches(workspace: Workspace, changes: Iterable[EnumChange]) -> Iterator[TextSearch]:
    context, seen = ProjectContext(workspace), set()
    for change in changes:
        enum, earlier = change.enum, change.earlier
        if not earlier or change.is_empty or not earlier.real_values() or enum.identity in seen:
            continue
        if is_a_family(enum.name):
            continue
        checklist = context.policy.checklist(enum)
        assert checklist
        real = {each.name for each in checklist.required.values()}
        added = [one for one in change.added if one in real and not is_count(context, enum, one)]
        if (added or change.gone()) and not context.policy.ignores(enum):
            seen.add(enum.identity)
            yield TextSearch(change, added)


def _texts(workspace: Workspace) -> Iterator[tuple[str, bytes, bytes]]:
    scope, tree = workspace.scope, workspace.project.tree
    text, sources = workspace.project.text, set(workspace.project.sources)
    tests_last = sorted(tree.files, key=lambda name: (scope.ownership.is_test(name), name))
    for path in scope.included(tests_last):
        workspace.stop_if_stale()
        if scope.ownership.is_vendored(path) or _CHANGELOG.search(path):
            continue
        data = tree.peek(path, limits.TEXT_BYTES)
        if b"\0" not in data and not _BASELINE.match(data):
            is_read = path in sources
            yield path, data, text(path).squashed if is_read and data else squash_bytes(data)


def _is_a_site(suggestion: Suggestion, lines: range, sites: Collection[Site]) -> bool:
    return any(
        entry.location.path == suggestion.location.path and entry.location.line in lines
        for site in sites
        if site.enum and site.enum.identity == suggestion.enum.identity
        for entry in site.entries
    )

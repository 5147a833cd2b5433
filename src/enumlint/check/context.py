"""Answers what the judge asks about the rest of the project, such as how a member is used."""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from itertools import filterfalse, islice

from enumlint.check.policy import Policy
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.groups import grouped
from enumlint.model.limits import LimitError
from enumlint.model.locations import AS_GIVEN
from enumlint.model.names import unqualified
from enumlint.model.sites import Site
from enumlint.project.texts import Text
from enumlint.rules.situation import Situation, Use, tally_of
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import comments, encode, offsets_of
from enumlint.syntax.mentions import UseKind, mentions_in, use_of
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream
from enumlint.workspace.workspace import Workspace

_MOST_FILES_SAMPLED = 60
# Of its enums, for a project to leave switches without a default partial by habit.
_FEWEST_FOR_A_HABIT, _SHARE_FOR_A_HABIT = 4, 0.2
_BUILD_FILE = re.compile(
    r"(?:[^/]+/){0,2}(?:CMakeLists\.txt|meson\.build|[^/]*Makefile(?:\.am|\.in)?|configure\.ac"
    r"|SConstruct|BUILD\.gn|\.bazelrc|[^/]+\.(?:cmake|mk|bzl|gypi))"
)
_FLAG = re.compile(r"^[^#\n]*?-W(no-|error=|)switch(?![\w-])", re.MULTILINE)
_QUALIFIER_BACKWARDS = re.compile(r"\s*+::\s*+(\w+)")
_LOOP_TEST = re.compile(r"\bfor\s*\([^;{}]*;[^;{}]*$")
_BEFORE = 240
_AFTER = 120  # characters that are enough to tell a mention's role
_MOST_PER_FILE = 40


class ProjectContext:
    """No answer depends on which files the run is about."""

    def __init__(
        self, workspace: Workspace, sites: Iterable[Site] = (), paths: Iterable[str] | None = ()
    ) -> None:
        """`sites` are all those of `paths`. With None, no other file's sites are sought."""
        self._paths = set(workspace.project.sources if paths is None else paths)
        self._by_enum = grouped((site.enum, site) for site in sites)
        self._named: dict[Enum, list[Situation]] = {}
        self._workspace = workspace
        self._uses_in = cache(_uses_in)  # many sites lack the same members
        self.policy = Policy(workspace)

    def parsers_and_printers(self, enum: Enum) -> list[Situation]:
        if enum not in self._named:
            ownership, checklist = self._workspace.ownership, self.policy.checklist(enum)
            assert checklist
            sites = [*self._by_enum[enum], *self._sites_elsewhere(enum)]
            self._named[enum] = [
                Situation(site, site.traits(), checklist, tally_of(site, checklist), self)
                for site in sorted(sites, key=lambda site: site.location)
                if site.traits().direction in ("from-member", "to-member") and not site.problem
                if not ownership.is_test(site.path)
            ]
        return self._named[enum]

    def _sites_elsewhere(self, enum: Enum) -> list[Site]:
        """In the files that this run is not about, and that name half of its members."""
        project = self._workspace.project
        members = {encode(each.name) for each in enum.enumerators}

        def work_out() -> list[str]:
            paths, text = self._other_files & project.files_that_see(enum.path), project.text
            return [path for path in paths if 2 * len(members & text(path).words) >= len(members)]

        if not self._other_files:
            return []
        question = "naming", enum.name, enum.location, sorted(self._other_files)
        paths = self._workspace.remembered(question, list[str], work_out)
        return [site for site in self._workspace.sites_in(paths) if site.enum == enum]

    @cached_property
    def _other_files(self) -> set[str]:
        others = set(self._workspace.project.sources) - self._paths
        return set(filter(self._workspace.ownership.is_own, others))

    def uses(self, enum: Enum, names: Collection[str]) -> dict[str, list[Use]]:
        scope, text = self._workspace.scope, self._workspace.project.text
        wanted = {encode(name): name for name in names}

        @cache
        def users() -> dict[str, set[bytes]]:
            seeing = scope.own_files_that_see(enum.path)
            return {path: own for path in seeing if (own := wanted.keys() & text(path).words)}

        def work_out() -> dict[str, list[Use]]:
            uses: dict[str, list[Use]] = {name: [] for name in names}
            for path, words in users().items():
                for name in map(wanted.__getitem__, words):
                    uses[name] += self._uses_in(text(path), enum, name)
            return uses

        question = "uses", enum.name, enum.location, sorted(names), scope.ownership.patterns
        remembered = self._workspace.remembered
        return remembered(question, dict[str, list[Use]], work_out, lambda: [enum.path, *users()])

    def is_foreign(self, enum: Enum) -> bool:
        return self._workspace.ownership.is_foreign(enum.path)

    def comment_on(self, member: Enumerator) -> str:
        text, line = self._workspace.project.text(member.location.path), member.location.line
        above = text.line(line - 1)
        lines = [text.line(line), above if above.lstrip().startswith("/") else ""]
        return " ".join(match[0] for each in lines for match in comments(each))

    def allows_partial_switches(self, enum: Enum) -> bool:
        """The enum's own switches say nothing: a new member leaves them all partial at once."""
        if (warns := self.warns_of_switches) is not None:
            return not warns
        others = [each for name, each in self._bare_switches.items() if name != enum.identity]
        return sum(others) >= max(_FEWEST_FOR_A_HABIT, _SHARE_FOR_A_HABIT * len(others))

    @cached_property
    def warns_of_switches(self) -> bool | None:
        """None unless the files at the top of the tree all say one thing."""
        tree = self._workspace.project.tree
        texts = (tree.text(name) for name in tree.files if _BUILD_FILE.fullmatch(name))
        flags = (each for text in texts if "switch" in text for each in _FLAG.findall(text))
        answers = {prefix != "no-" for prefix in flags}
        return answers.pop() if len(answers) == 1 else None

    @cached_property
    def _bare_switches(self) -> dict[str, bool]:
        """For each enum with a switch without a default, whether a sampled one is partial."""
        project, ownership = self._workspace.project, self._workspace.ownership
        own = filterfalse(ownership.is_vendored, project.sources)
        paths = [name for name in own if project.summary(name).has_bare_switch]
        # Chosen by the hash of their names, so that one more file changes little.
        sample = sorted(paths, key=lambda name: zlib.crc32(os.fsencode(name)))[:_MOST_FILES_SAMPLED]
        partial: dict[str, bool] = defaultdict(bool)
        for site in self._workspace.sites_in(sample, AS_GIVEN):
            is_bare = site.traits().form == "no-default" and not site.problem
            if is_bare and (checklist := self.policy.checklist(site.enum)):
                partial[checklist.enum.identity] |= bool(tally_of(site, checklist).gaps)
        return partial


def _uses_in(text: Text, enum: Enum, name: str) -> list[Use]:
    """The first of each kind."""
    firsts: dict[UseKind, Use] = {}
    own = (at for at in offsets_of(name, text.written) if _may_be_of(text.written, at, enum))
    in_code = (at for at in own if text.source.code.startswith(name, at))
    for offset in islice(in_code, _MOST_PER_FILE):
        if not _declares(text.source, offset, enum, name) and (use := _use_at(text.source, offset)):
            firsts.setdefault(use.kind, use)
    return list(firsts.values())


def _declares(source: Source, offset: int, enum: Enum, name: str) -> bool:
    """In the body of an enum, or in the macro or fragment that lists its members."""
    start = max(0, source.code.rfind("{", 0, offset) - _BEFORE)
    if any(each.end > offset for each in enum_texts(source.code, start, offset + 1)):
        return True
    place = enum.members[name].location
    is_written_there = place.path == source.name and place.line == source.locate(offset).line
    return is_written_there and place.path != enum.path


def _use_at(source: Source, offset: int) -> Use | None:
    code = source.code
    start = 1 + max(code.rfind(";", 0, offset), code.rfind("\n", 0, max(0, offset - _BEFORE)))
    try:
        stream = Stream.of_code(code, start, offset + _AFTER)
    except LimitError:
        return None
    places = [at for at, token in enumerate(stream.tokens) if token.start == offset]
    is_in_a_loop_test = bool(_LOOP_TEST.search(code, max(0, offset - _BEFORE), offset))
    for at in places:
        for mention in mentions_in(stream, range(at, at + 1), [stream.text[at]]):
            return Use(use_of(stream, mention, is_in_a_loop_test), source.locate(offset))
    return None


def _may_be_of(code: str, offset: int, enum: Enum) -> bool:
    """A scoped member is known by its enum's name, or by one that an alias may have made of it."""
    if not enum.is_scoped:
        return True
    match = _QUALIFIER_BACKWARDS.match(code[max(0, offset - _BEFORE) : offset][::-1])
    own, qualifier = unqualified(enum.name), match[1][::-1] if match else ""
    return bool(qualifier) and (qualifier in own or own in qualifier)

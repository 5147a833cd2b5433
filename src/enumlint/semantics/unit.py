"""What a worker is asked to do, and the file with all that it includes."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse
from string import digits
from typing import Any, ClassVar, Generic, TypeVar, cast, get_args

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model.enums import Enum
from enumlint.model.facts import Directive
from enumlint.model.locations import AS_GIVEN, Variant
from enumlint.model.names import squash
from enumlint.project.flags import Flags
from enumlint.project.graph import Includes, Project
from enumlint.project.includes import USUAL_SEARCH, HeaderSearch
from enumlint.project.tree import FRAGMENT_SUFFIXES
from enumlint.semantics.rendering import cuts, memory_path, render_code, render_macros
from enumlint.syntax.enum_text import enum_sizes, enum_spellings
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import Dialect, Macro, definitions, merged
from enumlint.syntax.outline import Declaration
from enumlint.syntax.preprocessor import PreprocessorLine
from enumlint.syntax.source import Deriving, Source, SplicedSource, defined_after, selected
from enumlint.syntax.summary import Summary
from enumlint.syntax.tokens import Stream

R = TypeVar("R")
_DEEPEST_FRAGMENT = 4
# Nearly every file has these, so they would make each look like a user of the enum.
_NO_MEMBER = re.compile(r"return|case|if|true|false|bool|int|sizeof|static_cast|u?int\d+_t")


class Remembered(Struct, dict=True):
    """All that was made of one file's content. It goes when that changes."""

    digest: str
    source: Source
    summary: Summary
    size: int
    with_fragments: dict[str, Source] = {}  # by their text
    enums: dict[object, Enum] = {}
    macro_texts: dict[tuple[str | None, ...], bytes] = {}
    slices: dict[object, bytes] = {}

    @cached_property
    def enum_words(self) -> frozenset[str]:
        """The identifiers in its enums, and in the macros and fragments that may list them."""
        source, words = self.source, set(self.summary.enum_words)
        if used := words & source.macros.keys() if words else ():
            words.update(*(source.macros[name].identifiers for name in used))
            own = (each for each in definitions(source.preprocessor_lines) if each.name in used)
            words.difference_update(*(IDENTIFIER.findall(each.parameters or "") for each in own))
        if source.name.endswith(FRAGMENT_SUFFIXES):
            words |= set(IDENTIFIER.findall(source.code)) - source.tested_names
        written = (each.members.split() for each in self.summary.enums)
        return frozenset(filterfalse(_NO_MEMBER.fullmatch, words)).union(*written)


class Memory:
    """What a worker keeps between jobs. Files are known by content, so it outlives an edit."""

    def __init__(self, project: Project, dialect: Dialect) -> None:
        self.project = project
        self.dialect = dialect
        self.size = 0
        self._files: dict[str, Remembered] = {}

    def of(self, name: str) -> Remembered:
        project, known = self.project, self._files.get(name)
        if known is None or known.digest != project.digest(name):
            data = project.text_bytes(name)
            self.size += len(data) - (known.size if known else 0)
            source = Source.from_bytes(name, data, self.dialect)
            known = Remembered(project.digest(name), source, project.summary(name), len(data))
            self._files[name] = known
        return known

    def source(self, name: str) -> Source:
        return self.of(name).source

    def first_like(self, source: Source) -> Source:
        """Each configuration writes a file's fragments out again, mostly to the same text."""
        known = self._files[source.name]
        if source.code not in known.with_fragments:
            known.with_fragments[source.code] = source
            self._grow(known, len(source.code))
        return known.with_fragments[source.code]

    def macros_text(self, source: Source, includes: Includes) -> bytes:
        texts, key = self._files[source.name].macro_texts, tuple(includes.values())
        if key not in texts:
            texts[key] = render_macros(source, includes)
        return texts[key]

    def sliced_text(self, source: Source, includes: Includes, needed: set[Declaration]) -> bytes:
        """Most units need nothing of a header, or the same few things."""
        known = self._files[source.name]
        key = frozenset(needed), *includes.values()
        if key not in known.slices:
            text = render_code(source, includes, cuts(source, needed))
            known.slices[key] = text
            self._grow(known, len(text))
        return known.slices[key]

    def _grow(self, known: Remembered, size: int) -> None:
        """The file's own size is what is given back when it changes."""
        known.size += size
        self.size += size


class Task(Struct, Generic[R], frozen=True):
    """What to find out about a file. Its fields are part of the cache key."""

    reads_includes: ClassVar[bool] = True

    def result_type(self) -> type[R]:
        """The `R` of its class."""
        return cast(type[R], get_args(cast(Any, self).__orig_bases__[0])[0])

    def run(self, unit: "Unit") -> R:
        raise NotImplementedError


class Job(Struct, Generic[R], frozen=True):
    task: Task[R]
    path: str
    start: str  # the file that the unit begins with: `path`, or one that includes it
    flags: Flags
    search: HeaderSearch = USUAL_SEARCH
    complete_calls: tuple[str, ...] = ()  # globs for callees that are registries on any showing
    variant: Variant = AS_GIVEN  # its settings are among the flags
    lines: tuple[int, ...] = ()  # if any, only the declarations that hold one are read
    is_c: bool = True  # or C++, rather than another language
    is_brief: bool = False  # only what a check can report without a change is read
    plain: bool = False  # read and parse every declaration: the reference for the short cuts

    @property
    def reads_includes(self) -> bool:
        return self.task.reads_includes and self.is_c

    def under(self, variant: Variant) -> "Job[R]":
        if variant == self.variant:
            return self
        flags = self.flags.overridden_by(Flags(arguments=variant.arguments()))
        return replace(self, flags=flags, variant=variant)


class Unit(Deriving):
    def __init__(self, job: Job[Any], memory: Memory) -> None:
        super().__init__()
        self.job = job
        self.memory = memory
        self.project = memory.project
        self._spliced: list[str] = []

    @cached_property
    def member_words(self) -> set[str]:
        """The identifiers in the target that also stand in the body of one of the unit's enums."""
        return set().union(*(self.target.words & words for words in self._enum_words))

    def is_member_word(self, word: str) -> bool:
        return any(word in words for words in self._enum_words)

    @cached_property
    def _enum_words(self) -> list[frozenset[str]]:
        return [each.enum_words for each in self._files if each.enum_words]

    @cached_property
    def directives(self) -> tuple[Directive, ...]:
        return self.project.summary(self.job.path).directives

    @property
    def is_brief(self) -> bool:
        return self.job.is_brief and not self.directives

    @cached_property
    def lines_declared_complete(self) -> set[int]:
        return {each.target_line for each in self.directives if each.action == "complete"}

    @cached_property
    def _closure(self) -> dict[str, Includes]:
        job = self.job
        closure = self.project.closure(job.start, job.flags, job.search)
        closure.setdefault(job.path, {})
        return closure

    @cached_property
    def headers(self) -> list[tuple[Source, Includes]]:
        """Every file of the unit but the target."""
        files = zip(self.sources, self._closure.values(), strict=True)
        return [(source, includes) for source, includes in files if source.name != self.job.path]

    @cached_property
    def target(self) -> Source:
        source = self.memory.source(self.job.path)
        if not self._fragments:
            return source
        return self.memory.first_like(SplicedSource(source, self._fragments))

    @cached_property
    def target_includes(self) -> Includes:
        includes = self._closure[self.job.path]
        for name in self._spliced if self._fragments else ():
            includes = self._closure[name] | includes
        return includes

    @cached_property
    def _fragments(self) -> list[tuple[PreprocessorLine, Source]]:
        """The files that the target includes within a function or an initialiser."""
        source = self.memory.source(self.job.path)
        if not source.headers or max(source.headers) < source.code.find("{"):
            return []
        lines = [
            line
            for declaration in source.outline.declarations
            if not declaration.is_enum
            for body in declaration.bodies
            for line in source.outline.preprocessor_lines_in(*body)
        ]
        return list(self._included(source, lines, ()))

    def _included(
        self, source: Source, lines: list[PreprocessorLine], outer: tuple[str, ...]
    ) -> Iterator[tuple[PreprocessorLine, Source]]:
        """Each with the fragments that it includes in turn."""
        includes, outer = self._closure[source.name], (*outer, source.name)
        for line in lines:
            name = includes.get(source.headers.get(line.start, ""))
            if name and name not in outer and len(outer) <= _DEEPEST_FRAGMENT:
                self._spliced.append(name)
                fragment = self.memory.source(name)
                fragment = self.section_of(fragment, source, line) or fragment
                inner = list(self._included(fragment, fragment.preprocessor_lines, outer))
                yield line, SplicedSource(fragment, inner) if inner else fragment

    def section_of(self, fragment: Source, source: Source, line: PreprocessorLine) -> Source | None:
        """The part of a fragment that `source` selects for that #include, if it selects one."""
        given = self.job.flags.macros()

        def is_set(name: str) -> bool:
            homes = [each for each in self.sources if name in each.macros and each is not source]
            is_given = given.get(name) is not None
            return is_given or any(name in each.derived(defined_after) for each in homes)

        return selected(fragment, source, line, is_set)

    @cached_property
    def sources(self) -> list[Source]:
        return [each.source for each in self._files]

    @cached_property
    def _files(self) -> list[Remembered]:
        return list(map(self.memory.of, self._closure))

    @cached_property
    def sources_by_memory_path(self) -> dict[str, Source]:
        return {memory_path(source.name): source for source in (*self.sources, self.target)}

    @cached_property
    def macros(self) -> dict[str, Macro]:
        """Every macro that may be defined. Clang decides which are."""
        macros: dict[str, Macro] = {}
        for own in filter(None, (source.macros for source in self.sources)):
            twice = {name: merged(macros[name], own[name]) for name in own.keys() & macros.keys()}
            macros |= own
            macros |= twice
        for head, value in self.job.flags.macros().items():
            if value is not None:
                words, is_constant = frozenset(IDENTIFIER.findall(value)), "(" not in head + value
                macros.setdefault(head.partition("(")[0], Macro(words, is_constant=is_constant))
        return macros

    @cached_property
    def absent_headers(self) -> list[tuple[str, str]]:
        """Each with the file that includes it, the nearest first."""
        closure = dict.fromkeys([self.job.path, *self._closure])
        return self.project.absent_headers(closure, self.job.flags, self.job.search)

    def declarations_of(self, name: str) -> Iterator[Stream]:
        """The tokens of each function, variable and alias that may be called `name`."""
        for source in self.sources:
            yield from map(source.stream_of, source.declarations_of(name))

    def files_with_members(self, texts: set[str], share: float) -> set[str]:
        """The files whose enums may have members named like a `share` of `texts`."""
        wanted = set(map(squash, texts))
        # A macro may paste a number onto a name.
        forms = Counter(form for each in wanted for form in {each, each.rstrip(digits)})
        return {
            source.name
            for source in self.sources
            for spelled in source.derived(enum_spellings)
            if sum(forms[each] for each in forms.keys() & spelled) >= share * len(wanted)
        }

    def size_of_enum_with(self, word: str) -> int:
        """By its text, and zero where that does not show it."""
        homes = (each.source for each in self._files if word in each.enum_words)
        return min((each.derived(enum_sizes).get(word, 0) for each in homes), default=0)

    def macros_leading_to(self, words: set[str]) -> set[str]:
        """`words`, and every macro that mentions one of them, however indirectly."""
        indexes = [source.macros_by_word for source in self.sources if source.macros_by_word]
        found, fresh = set(words), words
        while fresh:
            mentioning = (each[word] for each in indexes for word in each.keys() & fresh)
            fresh = set().union(*mentioning) - found
            found |= fresh
        return found

    def absent_header(self, line: PreprocessorLine) -> str | None:
        header = self.target.headers.get(line.start)
        return None if header is None or self.target_includes.get(header) else header

"""One file with all that it includes, assembled in memory for clang."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib import resources

from clang.cindex import TranslationUnit

from enumlint.facts import Job
from enumlint.naming import squash
from enumlint.parse import libclang, rendering
from enumlint.parse.rendering import Edit, memory_path
from enumlint.parse.source import Source, SplicedSource
from enumlint.project.graph import Includes, Project
from enumlint.project.includes import is_standard
from enumlint.scan.candidates import Macro, merged
from enumlint.scan.text import Directive

_MAIN = f"{rendering.FOLDER}/main"
_ARGUMENTS = (
    "-nostdinc",
    "-isystem",  # also keeps the wheel from adding its own libc++
    rendering.FOLDER,
    "-ferror-limit=0",
    "-fno-spell-checking",  # typo correction must never swap one enumerator for another
    "-fdeclspec",
    "-fno-delayed-template-parsing",
    "-Wno-everything",
    "-W#pragma-messages",
)
_CPP_ARGUMENTS = ("-Xclang", "-fno-access-control")
_DEFAULT_STANDARDS = {"c": "gnu23", "c++": "gnu++23"}


class Library:
    """What a worker remembers between files: headers recur, and their text does not change."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._sources: dict[str, Source] = {}
        self._rendered: dict[tuple[object, ...], bytes] = {}

    def source(self, name: str) -> Source:
        if name not in self._sources:
            data = b"" if self.project.summary(name).problem else self.project.tree.read(name)
            self._sources[name] = Source.from_bytes(name, data)
        return self._sources[name]

    def rendered(self, name: str, includes: Includes, job: Job, with_code: bool) -> bytes:
        key = name, with_code, job.plain, *includes.values()
        if key not in self._rendered:
            source = self.source(name)
            if with_code:
                edits = () if job.plain else rendering.skipped_bodies(source)
                self._rendered[key] = rendering.render_code(source, includes, edits)
            else:
                self._rendered[key] = rendering.render_macros(source, includes)
        return self._rendered[key]


class Unit:
    def __init__(self, job: Job, library: Library) -> None:
        self.job = job
        self._library = library
        self._closure = library.project.closure(job.start, job.flags, job.use_system)
        self._closure.setdefault(job.path, {})
        self._includes = dict(self._closure[job.path])
        self.markers = library.project.summary(job.path).markers
        self.texts: dict[str, bytes] = {}  # what clang was last given, by path in memory

    @cached_property
    def target(self) -> Source:
        source = self._library.source(self.job.path)
        fragments = list(self._fragments(source))
        for _, fragment in fragments:
            self._includes = self._closure[fragment.name] | self._includes
        return SplicedSource(source, fragments) if fragments else source

    def _fragments(self, source: Source) -> Iterator[tuple[Directive, Source]]:
        if not source.headers or max(source.headers) < source.code.find("{"):
            return
        for declaration in source.outline.declarations:
            for body in () if declaration.is_enum else declaration.bodies:
                for directive in source.outline.directives_in(*body):
                    if name := self._includes.get(source.headers.get(directive.start, "")):
                        yield directive, self._library.source(name)

    @cached_property
    def sources(self) -> list[Source]:
        return [self._library.source(name) for name in self._closure]

    @cached_property
    def sources_by_memory_path(self) -> dict[str, Source]:
        return {memory_path(source.name): source for source in (*self.sources, self.target)}

    @cached_property
    def macros(self) -> dict[str, Macro]:
        """Every macro that may be defined. Clang decides which are."""
        macros: dict[str, Macro] = {}
        for source in self.sources:
            twice = {
                name: merged(macros[name], source.macros[name])
                for name in source.macros.keys() & macros.keys()
            }
            macros |= source.macros
            macros |= twice
        for argument in self.job.flags.arguments:
            if argument.startswith("-D"):
                name = argument[2:].partition("=")[0].partition("(")[0]
                macros.setdefault(name, Macro(frozenset(), False, "(" not in argument))
        return macros

    @cached_property
    def missing_headers(self) -> list[str]:
        """Headers that could not be found or read, the nearest first."""
        project = self._library.project
        order = [self.job.path, *self._closure]
        missing = (
            header
            for name in order
            for header in project.summary(name).includes
            if not is_standard(header)
            and (not (found := self._closure[name].get(header)) or project.summary(found).problem)
        )
        return list(dict.fromkeys(missing))

    def files_with_members(self, texts: set[str], share: float) -> set[str]:
        """The files whose enums may have members named like a `share` of `texts`."""
        wanted = {squash(text) for text in texts}
        return {
            source.name
            for source in self.sources
            if source.enum_text
            and sum(text in source.enum_text for text in wanted) >= share * len(wanted)
        }

    def absent_header(self, directive: Directive) -> str | None:
        header = self.target.headers.get(directive.start)
        return None if header is None or self._includes.get(header) else header

    def preprocess(self, extra_lines: Iterable[tuple[int, str]], preamble: str) -> TranslationUnit:
        target = rendering.render_macros(self.target, self._includes, extra_lines)
        return self._parse(target, preamble.encode(), with_code=False)

    def parse(self, keep: set[int], edits: list[Edit]) -> TranslationUnit:
        """`keep` holds the starts of the target's declarations whose bodies are needed."""
        if not self.job.plain:
            edits = [*edits, *rendering.skipped_bodies(self.target, keep)]
        target = rendering.render_code(self.target, self._includes, edits)
        return self._parse(target, _prelude() + self._undefined_decorations(), with_code=True)

    def _undefined_decorations(self) -> bytes:
        found = {name: call for source in self.sources for name, call in source.decorations.items()}
        lines = (
            f"#define {name}{'(...)' * takes_arguments}\n"
            for name, takes_arguments in found.items()
            if name not in self.macros
        )
        return rendering.to_bytes("".join(lines))

    def _parse(self, target: bytes, preamble: bytes, with_code: bool) -> TranslationUnit:
        job = self.job
        self.texts = {
            memory_path(name): self._library.rendered(name, includes, job, with_code)
            for name, includes in self._closure.items()
            if name != job.path
        }
        self.texts[memory_path(job.path)] = target
        first = [*self._library.project.forced_includes(job.flags), job.start]
        self.texts[_MAIN] = preamble + rendering.to_bytes(
            "".join(f'#include "{memory_path(name)}"\n' for name in first)
        )
        return libclang.parse(_MAIN, self.texts, self._arguments())

    def _arguments(self) -> list[str]:
        flags = self.job.flags
        is_cpp = flags.language == "c++"
        fits = flags.standard and ("++" in flags.standard) == is_cpp
        return [
            f"-x{flags.language}",
            f"-std={flags.standard if fits else _DEFAULT_STANDARDS[flags.language]}",
            *_ARGUMENTS,
            *(_CPP_ARGUMENTS if is_cpp else ()),
            *flags.arguments,
        ]


@cache
def _prelude() -> bytes:
    return resources.files(__package__).joinpath("prelude.h").read_bytes()

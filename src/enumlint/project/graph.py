"""A tree seen as C and C++: what each file includes, and how it would be compiled."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from functools import cached_property

from msgspec import structs

from enumlint.model.groups import grouped, reachable
from enumlint.project.database import Database
from enumlint.project.flags import QUOTED_ONLY, Flags
from enumlint.project.includes import USUAL_SEARCH, HeaderSearch, Resolver, header_stem, is_standard
from enumlint.project.texts import Text
from enumlint.project.tree import (
    C_SUFFIXES,
    HEADER_SUFFIXES,
    MODULE_SUFFIXES,
    SHARED_SUFFIXES,
    UNIT_SUFFIXES,
    Edits,
    Tree,
    UnreadableError,
    blob_id,
)
from enumlint.syntax.summary import Summary, why_not_text

Includes = dict[str, str | None]  # each header as written, and the file that it means
_Search = tuple[tuple[str, ...], HeaderSearch]  # with the include path
Summariser = Callable[[str, bytes], Summary]  # from a digest and its content


class Project:
    def __init__(self, tree: Tree, database: Database, flags: Flags, summarise: Summariser) -> None:
        self.tree = tree
        self.summarise = summarise
        self._database = database
        self.flags = flags
        self.resolver = Resolver(tree)
        self._digests: dict[str, str] = {}
        self._texts: dict[str, Text] = {}
        self._summaries: dict[str, Summary] = {}
        self._includes: dict[_Search, dict[str, Includes]] = defaultdict(dict)
        self._seeing: dict[str, frozenset[str]] = {}
        self._nearest_units: dict[str, str | None] = {}

    def set_contents(self, contents: Mapping[str, bytes]) -> None:
        """Takes another process's word for what is on the disk."""
        known = self.tree.contents
        stale = {name for name, data in contents.items() if known.get(name, data) != data}
        known.update(contents)
        if stale:
            self._forget(stale)

    def set_edits(self, edits: Edits) -> set[str]:
        """Returns the files whose text has changed, or whose includes may now lead elsewhere."""
        names = edits.keys() | self.tree.edits.keys()
        existed = set(filter(self.tree.find, names))
        touched = self.tree.set_edits(edits)
        if come_or_gone := existed.symmetric_difference(filter(self.tree.find, names)):
            self.resolver = Resolver(self.tree)
            stems = set(map(header_stem, come_or_gone))
            touched |= {
                name
                for known in self._includes.values()
                for name, includes in known.items()
                if any(header_stem(header[1:-1]) in stems for header in includes)
            }
        self._forget(touched)
        return touched

    def _forget(self, names: set[str]) -> None:
        for name in names:
            self._texts.pop(name, None)
            self._digests.pop(name, None)
            self._summaries.pop(name, None)
            for known in self._includes.values():
                known.pop(name, None)
        self._seeing, self._nearest_units = {}, {}
        for whole_tree_answer in ("sources", "_includers", "headers_by_enumerator", "_is_all_c"):
            vars(self).pop(whole_tree_answer, None)

    @cached_property
    def sources(self) -> list[str]:
        """The C and C++ files by their suffix, and every other file that one of them includes."""
        return sorted({*self._named_sources(), *(self._includers.keys() & self.tree.files)})

    def _named_sources(self) -> Iterator[str]:
        for name in self.tree.files:
            if name.endswith(SHARED_SUFFIXES):
                if self.summary(name).includes or self.summary(name).has_enum:
                    yield name
            elif name.endswith(UNIT_SUFFIXES + HEADER_SUFFIXES):
                yield name

    @cached_property
    def _includers(self) -> dict[str, list[str]]:
        files = self.tree.files
        own = reachable(self._named_sources(), lambda name: files & set(self.headers_of(name)))
        pairs = ((header, name) for name in sorted(own) for header in self.headers_of(name))
        return dict(grouped(pairs))

    def headers_of(self, name: str) -> Iterator[str]:
        return filter(None, self.includes(name, self.flags.include_dirs, USUAL_SEARCH).values())

    @cached_property
    def headers_by_enumerator(self) -> dict[str, list[str]]:
        suffixes = HEADER_SUFFIXES + MODULE_SUFFIXES
        headers = (name for name in self.sources if name.endswith(suffixes))
        return grouped((word, name) for name in headers for word in self.summary(name).enum_words)

    def digest(self, name: str) -> str:
        """Stands for a file's content, or for the reason that it cannot be read."""
        if name not in self._digests:
            try:
                self._digests[name] = blob_id(self.tree.read(name))
            except UnreadableError as error:
                self._digests[name] = str(error)
        return self._digests[name]

    def summary(self, name: str) -> Summary:
        if name not in self._summaries:
            try:
                data = self.tree.read(name)
                if self.tree.is_c(name):
                    self._summaries[name] = self.summarise(self.digest(name), data)
                else:
                    self._summaries[name] = Summary(problem=why_not_text(data))
            except UnreadableError as error:
                self._summaries[name] = Summary(problem=str(error))
        return self._summaries[name]

    def text_bytes(self, name: str) -> bytes:
        """Nothing for a file that cannot be read as text."""
        return b"" if self.summary(name).problem else self.tree.read(name)

    def text(self, name: str) -> Text:
        if name not in self._texts:
            self._texts[name] = Text(name, self.text_bytes(name))
        return self._texts[name]

    def files_that_see(self, home: str) -> frozenset[str]:
        """The files that may use what `home` declares."""
        if home not in self._seeing:
            seeing = reachable([home], self.direct_includers)
            if len(seeing) == 1 and not home.endswith(UNIT_SUFFIXES):
                seeing.update(self.sources)  # its includers were not found
            self._seeing[home] = frozenset(name for name in seeing if not os.path.isabs(name))
        return self._seeing[home]

    def includes(self, name: str, include_dirs: tuple[str, ...], search: HeaderSearch) -> Includes:
        known = self._includes[include_dirs, search]
        if name not in known:
            summary = self.summary(name)
            known[name] = {
                header: self.resolver.resolve(header, name, include_dirs, search)
                for header in summary.includes + summary.probed_includes
            }
        return known[name]

    def forced_includes(self, flags: Flags) -> list[str]:
        found = (
            self.resolver.resolve(header, "", flags.include_dirs, USUAL_SEARCH)
            for header in flags.forced_includes
        )
        return [name for name in found if name]

    def closure(
        self, start: str, flags: Flags, search: HeaderSearch = USUAL_SEARCH
    ) -> dict[str, Includes]:
        """Every file that `start` may include under any #if, nearest first."""
        known = self._includes[flags.include_dirs, search]  # saves a call for each file
        queue = [start, *self.forced_includes(flags)]
        closure: dict[str, Includes] = {}
        for name in queue:
            if name not in closure:
                includes = known.get(name) or self.includes(name, flags.include_dirs, search)
                closure[name] = includes
                queue += filter(None, includes.values())
        return closure

    def absent_headers(
        self, closure: Collection[str], flags: Flags, search: HeaderSearch
    ) -> list[tuple[str, str]]:
        """Each includer and header that is neither standard, installed, nor a readable file."""
        everywhere = search._replace(use_system=True, sysroot=flags.sysroot)
        return [
            (name, header)
            for name in closure
            for header, found in self.includes(name, flags.include_dirs, everywhere).items()
            if not is_standard(f"<{header[1:-1]}>")
            and (not found or (found in closure and self.summary(found).problem))
        ]

    def awaited_headers(self) -> set[str]:
        """The paths at which a header that was not found would be found, once a build makes it."""
        return {
            posixpath.join(folder.removeprefix(QUOTED_ONLY), header[1:-1])
            for (include_dirs, _), known in self._includes.items()
            for name, includes in known.items()
            for header, found in includes.items()
            if not found and not is_standard(header)
            for folder in ("", posixpath.dirname(name), *include_dirs)
        }

    @property
    def included_files(self) -> Set[str]:
        return self._includers.keys()

    def direct_includers(self, header: str) -> list[str]:
        return self._includers.get(header, [])

    def included_by(self, names: Iterable[str]) -> set[str]:
        """`names`, and all that they include."""
        return reachable(names, self.headers_of)

    def includers(self, header: str, suffixes: str | tuple[str, ...] = "") -> Iterator[str]:
        """The files that include `header`: direct ones first, and among them the nearest."""
        stem = posixpath.splitext(header)[0]

        def distance(name: str) -> tuple[bool, int, str]:
            shared = len(posixpath.commonprefix([stem, name]))
            return name not in self._database, -shared, name

        seen, level = {header}, {header}
        while level:
            level = {name for below in level for name in self.direct_includers(below)} - seen
            seen |= level
            yield from sorted((name for name in level if name.endswith(suffixes)), key=distance)

    def source_file_of(self, name: str) -> str | None:
        """The translation unit that `name` is, or the nearest that includes it."""
        if name.endswith(UNIT_SUFFIXES) or name in self._database:
            return name
        if name not in self._nearest_units:
            self._nearest_units[name] = next(self.includers(name, UNIT_SUFFIXES), None)
        return self._nearest_units[name]

    def command_count(self, name: str) -> int:
        """How many ways the compile database has of building it."""
        return len(self._database.flags_for(self.source_file_of(name) or name))

    def flags_for(self, name: str, command: int = 0) -> Flags:
        """A header takes the flags and the language of a unit that includes it."""
        unit = self.source_file_of(name)
        commands = self._database.flags_for(unit or name)
        flags = commands[min(command, len(commands) - 1)].overridden_by(self.flags)
        is_c = unit.endswith(C_SUFFIXES) if unit else self._is_c_header(name)
        if unit and unit.endswith(".cu"):
            flags = Flags(arguments=("-D__CUDACC__",)).overridden_by(flags)
        return structs.replace(flags, language=flags.language or ("c" if is_c else "c++"))

    def _is_c_header(self, name: str) -> bool:
        return name.endswith(".h") and self._is_all_c and not self.summary(name).looks_like_cpp

    @cached_property
    def _is_all_c(self) -> bool:
        units = [name for name in self.tree.files if name.endswith(UNIT_SUFFIXES)]
        return bool(units) and all(name.endswith(C_SUFFIXES) for name in units)

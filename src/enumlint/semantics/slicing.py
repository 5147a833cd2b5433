"""Cuts a unit down to the declarations that its sites can depend on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from enumlint.semantics.rendering import Rewrite, fence
from enumlint.syntax.dependencies import Dependencies, Index, names_needed_by, skippable_bodies
from enumlint.syntax.lexer import split_words
from enumlint.syntax.macros import Macro, macros_leading_to
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source


def needed_declarations(
    sources: list[Source], macros: Mapping[str, Macro], names: set[str], homes: Collection[str]
) -> dict[Source, set[Declaration]]:
    """The optional declarations that `names` lead to, however indirectly, and `homes`' types."""
    search = _Search(macros, names)
    for source in sources:
        search.enter_file(source, has_every_type=source.name in homes)
    search.finish()
    return search.needed


class _Search:
    def __init__(self, macros: Mapping[str, Macro], names: set[str]) -> None:
        self.needed: dict[Source, set[Declaration]] = defaultdict(set)
        self._macros = macros
        structural = {name for name, macro in macros.items() if macro.is_structural}
        self._enum_makers = {name for name in structural if macros[name].is_found_by_argument}
        self._declarers = macros_leading_to(structural, macros) - self._enum_makers
        # A macro that is named must not bring in every declaration that uses it.
        self._wanted = set(self._declarers)
        self._direct = self._declarers.union(name for name in names if name not in macros)
        self._seen: set[str] = set()
        self._fresh = set(names)
        self._scopes: list[tuple[Source, Dependencies]] = []

    def enter_file(self, source: Source, has_every_type: bool) -> None:
        scope = source.dependencies
        self._enter(source, scope)
        if has_every_type:
            self._keep(source, scope, [*scope.classes, *_named(scope.types, scope.types)])
            for inner in (scope, *map(scope.within, scope.classes)):
                self._keep_constants(source, inner, self._enum_makers)
        renamers = {name for name in scope.renamed_by if name in self._macros}
        self._keep(source, scope, _named(scope.renamed_by, renamers))
        # The outline may be wrong about where such a class ends.
        if declarers := self._declarers & source.words:
            bare = scope.outline.bare
            holders = (
                whole
                for whole in scope.classes
                if any(bare.find(name, whole.start, whole.end) >= 0 for name in declarers)
            )
            self._keep(source, scope, holders)

    def finish(self) -> None:
        while fresh := self._fresh - self._seen:
            self._seen |= fresh
            macros = {name for name in fresh if name in self._macros}
            self._fresh = {word for name in macros for word in self._macros[name].identifiers}
            self._wanted |= (names := fresh - macros)
            for source, scope in self._scopes.copy():
                self._keep_constants(source, scope, names)

    def _enter(self, source: Source, scope: Dependencies) -> None:
        self._scopes.append((source, scope))
        self._fresh |= scope.needs
        self._fresh.update(word for word in scope.enum_words if word in self._macros)
        self._keep(source, scope, _named(scope.run_time, self._direct))
        self._keep_constants(source, scope, self._wanted)

    def _keep_constants(self, source: Source, scope: Dependencies, names: set[str]) -> None:
        for index in (scope.types, scope.compile_time):
            if index and (found := index.keys() & names):
                self._keep(source, scope, _named(index, found))

    def _keep(self, source: Source, scope: Dependencies, found: Iterable[Declaration]) -> None:
        kept = self.needed[source]
        for each in found:
            if each in kept:
                continue
            kept.add(each)
            if each in scope.classes:
                self._enter(source, scope.within(each))
                continue
            self._fresh.update(names_needed_by(scope.outline, each))
            if each.is_enum:
                words = split_words(scope.outline.bare[each.start : each.end])
                self._fresh.update(word for word in words if word in self._macros)


def _named(index: Index, names: Iterable[str]) -> list[Declaration]:
    return [each for name in index.keys() & names for each in index[name]]


def cuts(
    source: Source, needed: set[Declaration], whole: Iterable[Declaration] = ()
) -> list[Rewrite]:
    """The rewrites that slice a file, leaving all within the `whole` declarations as it is."""
    rewrites: list[Rewrite] = []
    spans, dropped_until = sorted(each[:2] for each in whole), -1
    for declaration, is_kept in _parts(source.dependencies, needed):
        start, end = declaration[:2]
        nearest = bisect_right(spans, (start, len(source.code))) - 1
        if nearest >= 0 and end <= spans[nearest][1]:
            continue
        if is_kept:
            rewrites += (Rewrite(*body) for body in skippable_bodies(source.outline, declaration))
            rewrites += fence(source, declaration)
        else:
            rewrites.append(Rewrite(rewrites.pop().start if start == dropped_until else start, end))
            dropped_until = end
    return rewrites


def _parts(scope: Dependencies, needed: set[Declaration]) -> Iterator[tuple[Declaration, bool]]:
    for declaration in scope.declarations:
        if declaration not in needed:
            yield declaration, declaration not in scope.optional
        elif declaration in scope.classes:
            yield from _parts(scope.within(declaration), needed)
        else:
            yield declaration, True


def fences(source: Source) -> list[Rewrite]:
    """The only rewrites that a file gets when nothing is to be cut."""
    return [rewrite for each in source.outline.declarations for rewrite in fence(source, each)]

"""Finds the declarations of a unit that its sites can depend on. The others are cut."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import accumulate, filterfalse

from enumlint.semantics.unit import Unit
from enumlint.syntax.dependencies import WHOLE_MACRO_CALL, Dependencies, Index, head_of
from enumlint.syntax.lexer import split_words
from enumlint.syntax.macros import macros_behind
from enumlint.syntax.outline import Declaration, Outline
from enumlint.syntax.source import Source


def needed_declarations(
    unit: Unit, names: set[str], homes: Collection[str]
) -> dict[Outline, set[Declaration]]:
    """The optional declarations that `names` lead to, however indirectly, and `homes`' types."""
    search = _Search(unit, names)
    for source in (*(source for source, _ in unit.headers), unit.target):
        search.enter_file(source, has_every_type=source.name in homes)
    search.finish()
    return search.needed


def _structural_macros(source: Source) -> set[str]:
    return {name for name, macro in source.macros.items() if macro.is_structural}


class _Search:
    def __init__(self, unit: Unit, names: set[str]) -> None:
        self.needed: dict[Outline, set[Declaration]] = defaultdict(set)
        self._macros = macros = unit.macros
        structural = set().union(*(each.derived(_structural_macros) for each in unit.sources))
        self._enum_makers = {name for name in structural if macros[name].is_found_by_argument}
        self._declarers = unit.macros_leading_to(structural) - self._enum_makers
        # A macro that is named must not bring in every declaration that uses it.
        self._wanted = set(self._declarers)
        self._direct = self._declarers.union(
            self._enum_makers, (name for name in names if name not in macros)
        )
        self._seen: set[str] = set()
        self._fresh = set(names)
        self._scopes: list[Dependencies] = []
        self._behind = cache(lambda names: [macros[each] for each in macros_behind(names, macros)])
        self._joins_words = False

    def enter_file(self, source: Source, has_every_type: bool) -> None:
        scope = source.dependencies
        self._enter(scope)
        if has_every_type:
            self._keep(scope, scope.types)
            for inner in (scope, *map(scope.within, scope.classes)):
                self._keep_named(inner, inner.compile_time, self._enum_makers)
        if not self._macros.keys().isdisjoint(scope.renamed_by.keys()):
            self._keep_named(scope, scope.renamed_by, self._macros.keys())
        # The outline may be wrong about where such a class ends.
        for name in self._declarers & source.words if scope.classes else ():
            self._keep(scope, scope.classes_with(name))

    def finish(self) -> None:
        while fresh := self._fresh - self._seen or self._joined_names():
            self._seen |= fresh
            macros = [self._macros[name] for name in fresh if name in self._macros]
            self._fresh = set().union(*(each.identifiers for each in macros))
            self._wanted |= (names := set(filterfalse(self._macros.__contains__, fresh)))
            self._joins_words |= any(each.joins_arguments for each in macros)
            for scope in self._scopes.copy():
                self._keep_named(scope, scope.compile_time, names)

    def _joined_names(self) -> set[str]:
        """Those that a macro such as `a##b` may make of the words that were seen."""
        seen, scopes = self._seen, self._scopes if self._joins_words else ()
        return {
            name
            for scope in scopes
            for name in scope.compile_time.keys() - seen
            if not seen.isdisjoint(accumulate(name[:-1]))
            if name[-1].isdigit() or any(name[at:] in seen for at in range(1, len(name)))
        }

    def _enter(self, scope: Dependencies) -> None:
        self._fresh |= scope.needs
        if scope.needs or scope.enum_words:
            self._note_macros_among(scope.needs | scope.enum_words)
        if scope.run_time:
            self._keep_named(scope, scope.run_time, self._direct)
        if scope.compile_time:
            self._scopes.append(scope)
            self._keep_named(scope, scope.compile_time, self._wanted)
            for maker in self._enum_makers & scope.compile_time.keys():
                uses = scope.compile_time[maker]
                self._keep(scope, (each for each in uses if self._hides_name(scope, each)))

    def _hides_name(self, scope: Dependencies, use: Declaration) -> bool:
        """Whether the enum that a macro makes there may not be among the declaration's names."""
        call = WHOLE_MACRO_CALL.match(head_of(scope.outline, use))
        words = split_words(call[0]) if call and '"' not in call[0] else []
        return (
            not words
            or words[0] not in self._enum_makers
            or any(word in self._macros for word in words[1:])
            or not self._enum_makers.isdisjoint(scope.needs_of(use) - {words[0]})
        )

    def _note_macros_among(self, words: Collection[str]) -> None:
        """With the names that they may paste together, from these words or from a list's."""
        if not (names := frozenset(filter(self._macros.__contains__, words))):
            return
        self._fresh |= names
        macros = self._behind(names)
        if pastes := {pair for each in macros for pair in each.pasted}:
            given = set(words).union(*(each.identifiers for each in macros if not each.pasted))
            self._fresh.update(before + word + after for before, after in pastes for word in given)

    def _keep_named(self, scope: Dependencies, index: Index, names: Collection[str]) -> None:
        for name in index.keys() & names:
            self._keep(scope, index[name])

    def _keep(self, scope: Dependencies, found: Iterable[Declaration]) -> None:
        kept = self.needed[scope.outline]
        for each in found:
            if each in kept:
                continue
            kept.add(each)
            if each in scope.classes:
                self._enter(scope.within(each))
                continue
            self._fresh |= (needs := scope.needs_of(each))
            text = scope.outline.bare[each.start : each.end] if each.is_enum else ""
            self._note_macros_among(split_words(text) or needs)

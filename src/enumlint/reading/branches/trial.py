"""Which branches a unit takes under some settings, and what could be set to change that."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

from enumlint.model.groups import grouped
from enumlint.model.locations import Setting
from enumlint.semantics.rendering import has_include
from enumlint.semantics.unit import Unit
from enumlint.syntax.arithmetic import C_SPELLINGS, Arithmetic
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import Definition, definitions
from enumlint.syntax.preprocessor import Branch, expression_of, with_includes_probed
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

Order = tuple[int, ...]  # the offsets of the #include lines that lead to a place, and its own
_Changes = dict[str, list[tuple[int, Definition | None]]]  # of one file: by macro, with offsets

_NEVER_COMPILES = re.compile(r"\s*(_?[sS]tatic_assert)\s*\(\s*(?:false|0)\s*[,)&][^;]*;\s*")
Values = Mapping[str, int | None]
_LONGEST_EXPANSION = 2000  # tokens


class FileBranch(NamedTuple):
    source: Source
    branch: Branch

    def tested_names(self) -> set[str]:
        """In the #if lines of its own file that decide on it."""
        around = (each for each in self.branch.nesting() if not each.is_guard)
        tests = (expression_of(each) for branch in around for each in (*branch.earlier(), branch))
        return set(IDENTIFIER.findall(" ".join(tests))) - {"defined"}


class MacroChange(NamedTuple):
    """A #define, or without a definition an #undef."""

    order: Order
    place: FileBranch
    definition: Definition | None


class UnitLines:
    """The preprocessor lines of a whole unit, in the order that clang would meet them."""

    def __init__(self, unit: Unit) -> None:
        self.includes = dict([*unit.headers, (unit.target, unit.target_includes)])
        self._by_name = {source.name: source for source in self.includes}
        self.changes = cache(self._changes)
        self.is_left_to_the_build = cache(self._is_left_to_the_build)
        firsts = [*unit.project.forced_includes(unit.job.flags), unit.job.start]
        self.roots = [self._by_name[name] for name in firsts]

    @cached_property
    def _orders(self) -> dict[Source, Order]:
        orders: dict[Source, Order] = {}

        def enter(source: Source, order: Order) -> None:
            orders[source] = order
            for offset, header in source.headers.items():
                if (included := self.included_by(source, header)) and included not in orders:
                    enter(included, (*order, offset))

        for number, root in enumerate(self.roots):
            if root not in orders:
                enter(root, (number,))
        return orders

    @cached_property
    def included_at(self) -> dict[Source, list[FileBranch]]:
        lines = [
            ((*order, offset), included, place_at(source, offset))
            for source, order in self._orders.items()
            for offset, header in source.headers.items()
            if (included := self.included_by(source, header))
        ]
        return grouped(each[1:] for each in sorted(lines, key=itemgetter(0)))

    @cached_property
    def _changes_by_source(self) -> list[tuple[Source, _Changes]]:
        return [(each, changes) for each in self._orders if (changes := each.derived(_changes_in))]

    def order_of(self, source: Source, offset: int) -> Order:
        return *self._orders.get(source, ()), offset

    def included_by(self, source: Source, header: str) -> Source | None:
        return self._by_name.get(self.includes[source].get(header) or "")

    def _changes(self, macro: str) -> list[MacroChange]:
        found = (
            MacroChange(self.order_of(source, offset), place_at(source, offset), definition)
            for source, changes in self._changes_by_source
            for offset, definition in changes.get(macro, ())
        )
        return sorted(found, key=lambda each: each.order)

    def _is_left_to_the_build(self, macro: str) -> bool:
        """No header derives it. One may give it a default, under a test of the macro itself."""
        places = (change.place for change in self.changes(macro) if change.definition)
        return all(each.branch.is_disabled or macro in each.tested_names() for each in places)

    def errors(self) -> list[FileBranch]:
        """The branches that no build can take."""
        return [place for source in self._orders for place in source.derived(_errors_in)]


def _errors_in(source: Source) -> list[FileBranch]:
    starts = [
        line.start
        for line in source.preprocessor_lines
        if line.keyword == "error" or line.argument.startswith("GCC error")
    ]
    if "tatic_assert" in source.code:
        spans = ((each.start, each.end or each.start) for each in source.conditionals.branches)
        alone = (_NEVER_COMPILES.fullmatch(source.outline.bare, *span) for span in spans)
        starts += (each.start(1) for each in alone if each)
    return [place_at(source, start) for start in starts]


def place_at(source: Source, offset: int) -> FileBranch:
    return FileBranch(source, source.branch_at(offset))


def _changes_in(source: Source) -> _Changes:
    changes: _Changes = defaultdict(list)
    for line in source.preprocessor_lines:
        if line.keyword == "undef":
            changes[line.argument].append((line.start, None))
        elif line.keyword == "define":
            for definition in definitions([line]):
                changes[definition.name].append((line.start, definition))
    return changes


class Outcome(NamedTuple):
    holds: bool
    levers: frozenset[Setting] = frozenset()  # it can change only if one of these is made

    def negated(self) -> "Outcome":
        return Outcome(not self.holds, self.levers)


def all_hold(outcomes: Iterable[Outcome]) -> Outcome:
    levers: set[Setting] = set()
    for outcome in outcomes:
        if not outcome.holds:
            return outcome
        levers |= outcome.levers
    return Outcome(True, frozenset(levers))


class Trial:
    def __init__(
        self,
        lines: UnitLines,
        given: Callable[[str], str | None],
        values: Values,
        first: "Trial | None" = None,
    ) -> None:
        """`given` has the macros of the compiler and its flags, and `values` override them.

        An outcome of `first`, which has no values, is reused if these set none of its levers.
        """
        self.lines = lines
        self.given = given
        self._values = values
        self._first = first
        self._taken: dict[FileBranch, Outcome] = {}
        self._tested: dict[Branch, Outcome] = {}

    def is_taken(self, place: FileBranch) -> Outcome:
        if place not in self._taken:
            earlier = self._first.is_taken(place) if self._first else None
            if earlier and self._leaves_alone(earlier):
                self._taken[place] = earlier
            else:
                self._taken[place] = Outcome(False)  # for headers that include each other
                self._taken[place] = all_hold(self._demands(place))
        return self._taken[place]

    def _leaves_alone(self, outcome: Outcome) -> bool:
        return not any(macro in self._values for macro, _ in outcome.levers)

    def _demands(self, place: FileBranch) -> Iterator[Outcome]:
        source, branch = place
        if branch.is_disabled:
            yield Outcome(False)
        elif branch.parent:
            yield self.is_taken(FileBranch(source, branch.parent))
            yield self._test(source, branch)  # first, since a long #elif chain mostly fails here
            yield from (self._test(source, each).negated() for each in branch.earlier())
        elif source not in self.lines.roots:
            includes = self.lines.included_at.get(source, ())
            yield all_hold(self.is_taken(each).negated() for each in includes).negated()

    def _test(self, source: Source, branch: Branch) -> Outcome:
        if branch.is_guard or not (expression := expression_of(branch)):
            return Outcome(True)
        if self._first and self._leaves_alone(earlier := self._first._test(source, branch)):
            return earlier
        if branch not in self._tested:
            is_present = partial(has_include, self.lines.includes[source])
            test = _Test(self, self.lines.order_of(source, branch.start))
            self._tested[branch] = test.outcome(with_includes_probed(expression, is_present))
        return self._tested[branch]

    def outside_definition(self, macro: str) -> Definition | None:
        value = self._values[macro] if macro in self._values else self.given(macro)
        return None if value is None else Definition(macro, None, str(value))


class _Test:
    """One #if line at its place in the unit."""

    def __init__(self, trial: Trial, order: Order) -> None:
        self._trial = trial
        self._order = order
        self._levers: set[Setting] = set()
        self._read_by_value: set[str] = set()
        self._room = _LONGEST_EXPANSION
        self._is_an_error = False  # so that clang takes it for false

    def outcome(self, expression: str) -> Outcome:
        arithmetic = Arithmetic(self._expanded(expression, ()))
        near = {each + step for each in arithmetic.compared for step in (0, 1, -1)}
        values = {1, *(each for each in near if abs(each) < 2**63)}
        for macro in self._read_by_value:
            # A plain switch is turned off by not defining it, unless it has a default.
            off = 0 if self._trial.lines.changes(macro) else None
            self._levers.update((macro, value) for value in (*values, off))
        return Outcome(bool(arithmetic.value) and not self._is_an_error, frozenset(self._levers))

    def _definition(self, macro: str, is_by_value: bool) -> Definition | None:
        trial = self._trial
        is_free = trial.lines.is_left_to_the_build(macro)
        if is_free and is_by_value:
            self._read_by_value.add(macro)
        elif is_free:
            self._levers.add((macro, 1 if trial.outside_definition(macro) is None else None))
        for change in reversed(trial.lines.changes(macro)):
            if change.order < self._order:
                taken = trial.is_taken(change.place)
                self._levers |= taken.levers
                if taken.holds:
                    return change.definition
        return trial.outside_definition(macro)

    def _outside_call(self, macro: str, call: str) -> str:
        """One that neither the tree nor clang defines is tried with every call true, or false."""
        if macro.startswith("__") and self._trial.given(macro) is not None:
            return self._trial.given(call) or "0"
        self._levers.update((f"{macro}(...)", value) for value in (0, 1))
        definition = self._trial.outside_definition(f"{macro}(...)")
        self._is_an_error |= definition is None
        return definition.body if definition else "0"

    def _expanded(self, text: str, outer: tuple[str, ...]) -> Iterator[str]:
        stream, at = _stream(text), 0
        while at < len(stream) and self._room > 0:
            name, is_call = stream.text[at], stream.text[at + 1] == "("
            self._room -= 1
            if name == "defined":
                yield str(int(bool(self._definition(stream.text[at + 1 + is_call], False))))
                at = stream.after(at + 1)
                continue
            if name in C_SPELLINGS:
                yield C_SPELLINGS[name]
                is_call = False
            elif not name.isidentifier() or name in (*outer, "true", "false"):
                yield name
            elif is_call and not self._trial.lines.changes(name):
                yield self._outside_call(name, stream.spell(range(at, stream.after(at + 1))))
            elif not (definition := self._definition(name, is_by_value=not is_call)):
                yield "0"
            elif definition.parameters and is_call:
                arguments = map(stream.spell, stream.arguments(at + 1))
                yield from self._expanded(_substituted(definition, arguments), (*outer, name))
            else:
                yield from self._expanded(definition.body, (*outer, name))
            at = stream.after(at + 1) if is_call and name.isidentifier() else at + 1


def _substituted(definition: Definition, arguments: Iterable[str]) -> str:
    given = dict(zip(IDENTIFIER.findall(definition.parameters or ""), arguments, strict=False))
    body = IDENTIFIER.sub(lambda word: given.get(word[0], word[0]), definition.body)
    return re.sub(r"\s*##\s*", "", body)


@lru_cache(maxsize=2**14)
def _stream(text: str) -> Stream:
    return Stream.of_code(text)

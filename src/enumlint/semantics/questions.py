"""Gathers the questions about one unit, so that a single parse answers them all."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from enumlint.model.enums import Enum
from enumlint.semantics.probes import (
    Answer,
    Probe,
    ProbeScope,
    anchors_of,
    names_behind,
    probe_rewrites,
)
from enumlint.semantics.rendering import Rewrite
from enumlint.semantics.unit import Task, Unit
from enumlint.syntax.declarations import qualifiers
from enumlint.syntax.outline import Declaration
from enumlint.syntax.tokens import Stream

if TYPE_CHECKING:
    from enumlint.semantics.answers import Answers


class Questions:
    def __init__(self, unit: Unit, homes: frozenset[str] = frozenset()) -> None:
        """No type is cut from the target, or from the files that `homes` names."""
        self._unit = unit
        self._homes = homes | {unit.job.path}
        self._enums: dict[frozenset[str], list[Enum]] = {}
        self._probes: dict[tuple[Declaration, Stream], dict[int, Probe]] = defaultdict(dict)
        self._before_classes: dict[int, Probe] = {}
        self._places: dict[tuple[Stream, int], ProbeScope] = {}
        self._numbers = count()
        self._names: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._probes)

    def ask(
        self, declaration: Declaration, stream: Stream, index: int, expressions: Sequence[str]
    ) -> None:
        """`index` is a token of the site, or the closing brace of a switch."""
        probes = self._probes[declaration, stream]
        owner = declaration.owner_start
        place = self._places[stream, index] = ProbeScope(
            [self._probe_at(anchor, probes) for anchor in anchors_of(stream, index)],
            qualifiers(stream, index),
            None if owner is None else self._probe_at(owner, self._before_classes),
        )
        self._names |= names_behind(stream, index, expressions)
        for expression in expressions:
            for probe, attempt in place.attempts(expression):
                probe.expressions.setdefault(attempt, len(probe.expressions))

    def keep(self, names: Iterable[str]) -> None:
        """What declares these stays in the unit, though no question needs it."""
        self._names.update(names)

    def _probe_at(self, position: int, probes: dict[int, Probe]) -> Probe:
        return probes.setdefault(position, Probe(next(self._numbers)))

    def answer(self, stream: Stream, index: int, expression: str) -> Answer:
        return self.answers.get(self._places[stream, index], expression)

    def enums_in(self, paths: Collection[str]) -> list[Enum]:
        """Those of other files take a parse of their own, since no question may lead to them."""
        if (homes := frozenset(paths)) not in self._enums:
            questions = self if homes <= self._homes else Questions(self._unit, homes)
            self._enums[homes] = list(questions.answers.enums.defined_in(homes))
        return self._enums[homes]

    @cached_property
    def answers(self) -> "Answers":
        """Parses the unit. Nothing can be asked afterwards."""
        from enumlint.semantics.answers import Answers  # only a worker loads clang
        from enumlint.semantics.parsing import parse

        rewrites = list[Rewrite]()
        for (_, stream), probes in self._probes.items():
            rewrites += probe_rewrites(stream, probes)
        rewrites += [Rewrite(at, at, probe.text()) for at, probe in self._before_classes.items()]
        whole = {declaration for declaration, _ in self._probes}
        return Answers(self._unit, parse(self._unit, whole, self._names, self._homes, rewrites))


class ReadEnums(Task[tuple[Enum, ...]], frozen=True):
    def run(self, unit: Unit) -> tuple[Enum, ...]:
        return tuple(Questions(unit).enums_in([unit.job.path]))

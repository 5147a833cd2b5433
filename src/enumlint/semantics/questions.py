"""Gathers the questions about one unit, so that a single parse answers them all."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from enumlint.model.enums import Enum
from enumlint.semantics.probes import PLAIN_NAME, Answer, Probe, ProbeScope
from enumlint.semantics.rendering import Rewrite
from enumlint.semantics.unit import Task, Unit
from enumlint.syntax.declarations import qualifiers
from enumlint.syntax.dependencies import IMPLICIT_NAMES
from enumlint.syntax.lexer import IDENTIFIER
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
        self._whole: set[Declaration] = set()

    def __bool__(self) -> bool:
        return bool(self._probes)

    def ask(
        self, declaration: Declaration, stream: Stream, index: int, expressions: Sequence[str]
    ) -> None:
        """`index` is a token of the site, or the closing brace of a switch."""
        probes = self._probes[declaration, stream]
        owner = declaration.owner_start
        place = self._places[stream, index] = ProbeScope(
            [self._probe_at(anchor, probes) for anchor in _anchors_of(stream, index)],
            qualifiers(stream, index),
            None if owner is None else self._probe_at(owner, self._before_classes),
        )
        self._names |= _names_behind(stream, index, expressions)
        for expression in expressions:
            for probe, attempt in place.attempts(expression):
                probe.expressions.setdefault(attempt, len(probe.expressions))

    def keep(self, names: Iterable[str], whole: Iterable[Declaration] = ()) -> None:
        """What declares `names` stays in the unit, though no question needs it. So do `whole`."""
        self._names.update(names)
        self._whole.update(whole)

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
            rewrites += _probe_rewrites(stream, probes)
        rewrites += [Rewrite(at, at, probe.text()) for at, probe in self._before_classes.items()]
        whole = self._whole.union(declaration for declaration, _ in self._probes)
        return Answers(self._unit, parse(self._unit, whole, self._names, self._homes, rewrites))


class ReadEnums(Task[tuple[Enum, ...]], frozen=True):
    def run(self, unit: Unit) -> tuple[Enum, ...]:
        return tuple(Questions(unit).enums_in([unit.job.path]))


def _names_behind(stream: Stream, index: int, expressions: Sequence[str]) -> set[str]:
    """The identifiers that the meaning of `expressions` can depend on."""
    names = set(IDENTIFIER.findall(" ".join(expressions)))
    first_uses = (_first_use(stream, name) for name in names)
    has_local = any(at < index and stream.is_declared_at(at) for at in first_uses)
    are_plain = not has_local and all(map(PLAIN_NAME.fullmatch, expressions))
    local_enums = [at for at in stream.find_in("enum", range(index)) if stream.parent[at] >= 0]
    if are_plain and not local_enums and not stream.find("using"):
        # The probe after the declaration can answer, even if clang drops the body.
        head = stream.top_level(range(min(stream.enclosing(index), default=index)))
        return names.union(stream.text[at] for at in head)
    pending = set(names)
    for keyword in local_enums:
        pending.update(stream.texts(stream.until(range(keyword, index), (";", ")"))))
    for opener in stream.enclosing(index):
        # An error in the head of a loop or a function makes clang drop its body.
        pending.update(stream.texts(range(stream.statement_start(opener), opener)))
    names |= pending
    while pending:
        at = _first_use(stream, pending.pop())
        # What stands outside all brackets is the declaration's own name.
        if 0 < at < index and stream.parent[at] >= 0 and stream.is_declared_at(at):
            end = stream.until(range(at, index), (";", ")")).stop
            fresh = set(stream.texts(range(stream.statement_start(at), end))) - names
            names |= fresh
            pending |= fresh
    return names if are_plain else names | IMPLICIT_NAMES


def _first_use(stream: Stream, name: str) -> int:
    return next(iter(stream.find(name)), len(stream))


def _anchors_of(stream: Stream, index: int) -> list[int]:
    """The tokens before which a declaration may stand; the last is just past the stream."""
    closes_block = stream.text[index] == "}" and stream.partner.get(index) in stream.blocks
    anchors = [index] if closes_block else []
    index = stream.partner[index] if closes_block else index
    while stream.parent[index := stream.statement_start(index)] >= 0:
        anchors.append(index)
        index = stream.parent[index]
    return [*dict.fromkeys(anchors[:1] + anchors[-1:]), len(stream)]


def _probe_rewrites(stream: Stream, probes: dict[int, Probe]) -> Iterator[Rewrite]:
    """A macro invocation that a probe falls within is replaced by its expansion."""
    tokens, texts = stream.tokens, {at: probe.text() for at, probe in probes.items()}
    starts = [token.start for token in tokens]
    for start in {starts[at] for at in texts if at < len(tokens)}:
        first, stop = bisect_left(starts, start), bisect_right(starts, start)
        if any(at in texts for at in range(first + 1, stop)):
            written = (texts.get(at, "") + tokens[at].text for at in range(first, stop))
            yield Rewrite(start, tokens[first].end, " ".join(written))
        else:
            yield Rewrite(start, start, texts[first])
    yield Rewrite(tokens[-1].end, tokens[-1].end, ";" + texts[len(tokens)])

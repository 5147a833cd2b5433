"""Has clang's preprocessor say which #if branches are live and what each macro expands to.

libclang has no `-E`. Each invocation is turned into a string inside a `#pragma message` at its
own place among the file's preprocessor lines, and is read back from the diagnostics.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from operator import attrgetter
from typing import NamedTuple

from enumlint.model.groups import grouped
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import IDENTIFIER, Token, token_texts
from enumlint.syntax.macros import macros_behind
from enumlint.syntax.preprocessor import expression_of
from enumlint.syntax.tokens import Stream, find_closer

_PREAMBLE = """
#define ENUMLINT_QUOTE(...) #__VA_ARGS__
#define ENUMLINT_EXPAND(...) ENUMLINT_QUOTE(__VA_ARGS__)
"""


class _Call(NamedTuple):
    span: range
    spelling: str


class Expansion:
    def __init__(self, unit: Unit, chunks: Sequence[Stream], keep_constants: bool = False) -> None:
        self._unit = unit
        self._conditionals = unit.target.conditionals
        self._kept = _constants_behind(unit, chunks) if keep_constants else []
        self._answers: dict[str, str] = {}
        tokens = {chunk: chunk.tokens for chunk in chunks}
        self._calls = {chunk: list(self._calls_in(chunk.tokens)) for chunk in chunks}
        spans = ((one.tokens, each.span) for one in chunks for each in self._calls[one])
        if any(starmap(self._spans_branches, spans)):
            self._ask([])  # an #if within a macro's arguments must be settled first
            tokens = {chunk: self._live(chunk.tokens) for chunk in chunks}
            self._calls = {chunk: list(self._calls_in(tokens[chunk])) for chunk in chunks}
        questions = [
            (tokens[chunk][call.span.start].start, call.spelling)
            for chunk, calls in self._calls.items()
            for call in calls
        ]
        if questions or not _is_all_live(unit):
            self._ask(questions)
        else:
            stretches = range(len(self._conditionals.stretch_starts))
            self._answers = {f"live{index}": "" for index in stretches}

    def is_live(self, offset: int) -> bool:
        return f"live{self._conditionals.stretch_at(offset)}" in self._answers

    def is_dormant(self, offset: int) -> bool:
        """Whether the text is inactive, but unlike `#if 0` may be live in another build."""
        return not self._conditionals.branch_at(offset).is_disabled and not self.is_live(offset)

    def expand(self, chunk: Stream) -> list[Token]:
        """The live tokens of one of the chunks, with its macros expanded."""
        live, tokens, position = self._live(chunk.tokens), [], 0
        for span, spelling in self._calls[chunk] if live is chunk.tokens else self._calls_in(live):
            answer = self._answers.get(str(live[span.start].start))
            if answer is not None and answer != spelling:
                tokens += live[position : span.start]
                tokens += _placed(answer, live[span.start : span.stop])
                position = span.stop
        return tokens + live[position:]

    def _live(self, chunk: list[Token]) -> list[Token]:
        if chunk and not self._spans_branches(chunk, range(len(chunk))):
            return chunk if self.is_live(chunk[0].start) else []
        live, position, starts = [], 0, self._conditionals.stretch_starts
        while position < len(chunk):
            stretch = self._conditionals.stretch_at(chunk[position].start)
            end = starts[stretch + 1] if stretch + 1 < len(starts) else chunk[-1].end
            stop = bisect_left(chunk, end, position + 1, key=attrgetter("start"))
            if self.is_live(chunk[position].start):
                live += chunk[position:stop]
            position = stop
        return live

    def _spans_branches(self, tokens: list[Token], span: range) -> bool:
        first, last = tokens[span[0]].start, tokens[span[-1]].start
        return self._conditionals.stretch_at(first) != self._conditionals.stretch_at(last)

    def _calls_in(self, tokens: list[Token]) -> Iterator[_Call]:
        macros, end = self._unit.macros, 0
        for start in [index for index, token in enumerate(tokens) if token.text in macros]:
            name = tokens[start].text
            if start >= end:
                end = start + 1 if macros[name].is_constant else _after_arguments(tokens, start + 1)
                yield _Call(range(start, end), _spelled(tokens[start:end]))

    def _ask(self, questions: list[tuple[int, str]]) -> None:
        from enumlint.semantics.parsing import preprocess  # only a worker loads clang

        hide = "".join(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in self._kept)
        restore = "".join(f'\n#pragma pop_macro("{name}")' for name in self._kept)
        lines = [
            (start - 1 if index == 0 else start, f'#pragma message("live{index} ")')
            for index, start in enumerate(self._conditionals.stretch_starts)
        ] + [
            (offset, f'{hide}#pragma message("{offset} " ENUMLINT_EXPAND({written})){restore}')
            for offset, written in questions
        ]
        for message in preprocess(self._unit, lines, _PREAMBLE):
            key, _, answer = message.partition(" ")
            self._answers.setdefault(key, answer)


def _is_all_live(unit: Unit) -> bool:
    """Whether that is plain without asking: its only #if is a guard that nothing else defines."""
    branches = unit.target.conditionals.branches
    if unit.job.plain or unit.job.start != unit.job.path or len(branches) > 1:
        return False
    if not branches:
        return True
    branch, arguments = branches[0], " ".join(unit.job.flags.arguments)
    guard = set(IDENTIFIER.findall(expression_of(branch))) - {"defined"}
    outline = unit.target.outline
    earlier = outline.preprocessor_lines_in(0, branch.start)
    return (
        branch.is_guard
        and not (outline.bare[: branch.start] + outline.bare[branch.end :]).strip()
        and not any(name.startswith("__") or name in arguments for name in guard)
        and not any(line.keyword == "define" for line in earlier)
        and all(source.macros.keys().isdisjoint(guard) for source, _ in unit.headers)
    )


def _constants_behind(unit: Unit, chunks: Sequence[Stream]) -> list[str]:
    """The numeric macros that other macros in the chunks lead to."""
    macros = unit.macros
    used = {word for chunk in chunks for word in chunk.places} & macros.keys()
    reached = macros_behind((word for name in used for word in macros[name].identifiers), macros)
    return sorted(name for name in reached if macros[name].is_constant)


def _after_arguments(tokens: list[Token], index: int) -> int:
    if index == len(tokens) or tokens[index].text != "(":
        return index
    close = find_closer("(", ((at, tokens[at].text) for at in range(index + 1, len(tokens))))
    return index if close is None else close + 1


def _spelled(tokens: list[Token]) -> str:
    return tokens[0].text + "".join(
        f" {token.text}" if token.start > previous.end else token.text
        for previous, token in pairwise(tokens)
    )


def _placed(expansion: str, written: list[Token]) -> list[Token]:
    """The tokens of an expansion. One that echoes an argument is placed at that argument."""
    start, end, macro = written[0].start, written[-1].end, written[0].text
    given = (each for each in written[1:] if len(each.text) > 1 or each.text.isalpha())
    places = grouped((each.text, each.start) for each in given)
    tokens, last = [], start
    for text in _without_pragmas(token_texts(expansion)):
        at = start
        if candidates := places.get(text):
            last = at = candidates[bisect_right(candidates, last) % len(candidates)]
        tokens.append(Token(text, at, start, end, macro))
    return tokens


def _without_pragmas(words: list[str]) -> list[str]:
    while "_Pragma" in words:
        index = words.index("_Pragma")
        del words[index : index + 4]
    return words

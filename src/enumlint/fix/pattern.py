"""Learns from a site's entries how each token follows from a member's name."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from enumlint.fix.change import FileFix, UnfixableError
from enumlint.model.names import words
from enumlint.model.sites import Entry, Site
from enumlint.reading.feature import Inserter, Template
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.lexer import FOLD, Token, lex

_SAMPLES = 5
_AGREEING = 0.95
NOT_DERIVED = "what its entries do does not follow from their names"


def _joined(separator: str, style: Callable[[str], str]) -> Callable[[str], str]:
    return lambda name: separator.join(map(style, words(name)))


def _lower_camel(name: str) -> str:
    camel = _joined("", str.capitalize)(name)
    return camel[:1].lower() + camel[1:]


# The name as it stands comes first.
_STYLES: tuple[Callable[[str], str], ...] = (
    str,
    str.lower,
    str.upper,
    _lower_camel,
    *(
        _joined(mark, case)
        for mark in ("_", "", "-", " ")
        for case in (str.lower, str.upper, str.capitalize)
    ),
)


class Convention(NamedTuple):
    """`before + style(name without its prefix and suffix) + after`"""

    style: int
    prefix: str
    suffix: str
    before: str
    after: str

    def apply(self, name: str) -> str | None:
        stem = name.removeprefix(self.prefix).removesuffix(self.suffix)
        if not stem or self.prefix + stem + self.suffix != name:
            return None
        return self.before + _STYLES[self.style](stem) + self.after

    @property
    def is_verbatim(self) -> bool:
        return self.style == 0


def conventions(name: str, token: str) -> Iterator[Convention]:
    """Every convention under which `name` gives `token`."""
    for prefix, suffix in _droppable(name):
        stem = name[len(prefix) : len(name) - len(suffix)]
        for style, restyle in enumerate(_STYLES):
            made = restyle(stem)
            if not made or made not in token:
                continue  # compiling a pattern for each would be slow
            for match in re.finditer(re.escape(made), token):
                before, after = token[: match.start()], token[match.end() :]
                if _is_word_break(before, made) and _is_word_break(made, after):
                    yield Convention(style, prefix, suffix, before, after)


def _droppable(name: str) -> Sequence[tuple[str, str]]:
    breaks = [at for at in range(1, len(name)) if _is_word_break(name[:at], name[at:])]
    prefixes = ["", *(name[:at] for at in breaks if name[at] != "_")]
    suffixes = ["", *(name[at:] for at in breaks[-2:] if name[at - 1] != "_")]
    return [(p, s) for p in prefixes for s in suffixes if len(p) + len(s) < len(name)]


def _is_word_break(left: str, right: str) -> bool:
    last, first = left[-1:], right[:1]
    return (
        not (last.isalnum() and first.isalnum())
        or (not last.isupper() and first.isupper())
        or (last.isupper() and first.isupper() and right[1:2].islower())
    )


class Example(NamedTuple):
    name: str
    start: int
    end: int
    tokens: list[Token]


class Pattern:
    """For each token of an entry: the text that all share, or how it follows from the name."""

    def __init__(
        self, site: Site, inserter: Inserter[Any], fix: FileFix, real_names: set[str]
    ) -> None:
        self.inserter = inserter
        source, code, self._fix = fix.source, fix.source.code, fix
        # A case that throws says nothing of how the others are written.
        yielding = [each for each in site.entries if each.text or each.result]
        entries = yielding if inserter.yields_constants else site.entries
        if 3 * len(entries) < 2 * len(site.entries) or not entries:
            raise UnfixableError(NOT_DERIVED)
        examples = _examples(site, entries, code, inserter)
        length = Counter(len(example.tokens) for example in examples).most_common(1)[0][0]
        alike = [example for example in examples if len(example.tokens) == length]
        real = [example for example in alike if example.name in real_names]
        self._slots = [slot_at(real if len(real) > 1 else alike, index) for index in range(length)]
        self.examples = [example for example in alike if self._fits(example)]
        # Sentinels often break the pattern, and a value may have further spellings.
        following = {each.name for each in self.examples}
        odd = ({each.name for each in examples} & real_names) - following
        if not self.examples or len(odd) > (1 - _AGREEING) * len(examples):
            raise UnfixableError("its entries follow no single pattern that gives the value")
        starts = {example.start for example in self.examples}
        fitting = [each for each in site.entries if each.span and each.span[0] in starts]
        # Where two members yield the same constant, it is not made from their names.
        yielded = {each.name: each.text or each.result for each in fitting}
        if inserter.yields_constants and len(set(yielded.values())) < len(yielded):
            raise UnfixableError(NOT_DERIVED)
        if any(each.does_more for each in fitting):
            raise UnfixableError("its entries take steps, besides giving a name")
        head = code[source.lines.starts[site.location.line - 1] : self.examples[0].start]
        fixed = [slot for slot in self._slots if isinstance(slot, str)]
        if inserter.yields_constants and any((number_in(word) or 0) > 1 for word in fixed):
            raise UnfixableError("its entries hold a number, which may be the length of a name")
        odd_count = len(site.entries) - len(fitting)
        template = Template(head, fixed, length - len(fixed), len(following), fitting, odd_count)
        if objection := inserter.objection(site, template):
            raise UnfixableError(objection)

    def _fits(self, example: Example) -> bool:
        return all(
            token.text == (slot if isinstance(slot, str) else slot[0].apply(example.name))
            for token, slot in zip(example.tokens, self._slots, strict=True)
        )

    def write(self, name: str, like: Example) -> str:
        """An entry for `name`, spaced as `like` is."""
        pieces, position = list[str](), like.start
        for token, slot in zip(like.tokens, self._slots, strict=True):
            pieces += _spacing(self._fix, position, token.start), filled(slot, name)
            position = token.end
        return "".join(pieces)


def _examples(
    site: Site, entries: Sequence[Entry], code: str, inserter: Inserter[Any]
) -> list[Example]:
    if site.macro:
        raise UnfixableError(f"it lies in the body of the macro {site.macro}, which others may use")
    starts = Counter(entry.span[0] for entry in site.entries if entry.span)
    ends = Counter(entry.span[1] for entry in site.entries if entry.span)
    examples = [
        Example(entry.name, *entry.span, inserter.essentials(lex(code, *entry.span)))
        for entry in entries
        if entry.name and entry.span and starts[entry.span[0]] == ends[entry.span[1]] == 1
    ]
    if not examples:
        raise UnfixableError("it has no entry of its own to copy; a list macro or file makes them")
    return examples


def slot_at(examples: list[Example], index: int) -> str | list[Convention]:
    """The shared text at `index`, or the conventions that best explain it."""
    pairs = [(example.name, example.tokens[index].text) for example in examples]
    text, shared = Counter(token for _, token in pairs).most_common(1)[0]
    if shared == len(pairs) > 1:
        return text
    samples = pairs[:: max(1, len(pairs) // _SAMPLES)]
    support = {
        convention: sum(convention.apply(name) == token for name, token in pairs)
        for convention in {each for pair in samples for each in conventions(*pair)}
    }
    if len(pairs) == 1:
        # One entry shows a convention only in a token that holds nothing else.
        support = {each: 1 for each in support if not (each.before + each.after).strip('"')}
    best = max(support.values(), default=0)
    return sorted(each for each in support if support[each] == best) if best >= shared else text


def filled(slot: str | list[Convention], name: str) -> str:
    if isinstance(slot, str):
        return slot
    chosen = [each for each in slot if each.is_verbatim] or slot
    texts = {text for each in chosen if (text := each.apply(name))}
    if len(texts) != 1:
        raise UnfixableError("its neighbours do not show how a name like this one is spelled")
    return texts.pop()


def _spacing(fix: FileFix, start: int, end: int) -> str:
    """The space between two tokens, without the blanks that stand for a comment."""
    between = fix.source.code[start:end]
    if between.strip():
        return ""  # a docstring stood here
    lines = between.replace(FOLD, "\n").split("\n")
    if len(lines) > 1:
        return "\n" + lines[-1]
    written = fix.text[start:end]
    return between if written == between else " " * (written != written.strip())

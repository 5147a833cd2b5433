"""Bracket matching, and a run of tokens with the small questions that are asked of it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from enumlint.model import limits
from enumlint.syntax.lexer import LITERAL, Token, placed, token_texts

# The groups within a declaration's head are matched by pattern, as each file has thousands of them.
ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_INNERMOST_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*+>")
# Literals are matched too, so that the brackets in them are passed over.
_BRACKET = re.compile(rf"\{{|\}}|\(|\)|{LITERAL}")
_NO_BRACE = rf"""[^{{}}"']++|{LITERAL}"""
# It also passes over groups that nest two deep, which most functions are made of.
_NEXT_BRACE = re.compile(
    rf"(?:{_NO_BRACE}|\{{(?:{_NO_BRACE}|\{{(?:{_NO_BRACE})*+\}})*+\}})*+([{{}}]?)"
)
_CLOSER = {"(": ")", "[": "]", "{": "}"}
_ENDS_A_TYPE = re.compile(r"(?!case$|return$)\w+|[&*>]|&&|>>")
_NEVER_IN_TEMPLATE_ARGUMENTS = frozenset({";", "&&", "||", ")", "]", "}", "{", "?", "="})
_AS_A_WORD = {"||": "or", "&&": "and"}
_OPENERS = frozenset("([{")
_LONGEST_TEMPLATE_ARGUMENTS = 200


def find_closer(opener: str, marks: Iterable[tuple[int, str]]) -> int | None:
    """Where `opener` is closed among the marks after it. Other brackets may be unbalanced."""
    closer, depth = _CLOSER[opener], 1
    for position, mark in marks:
        if mark == opener:
            depth += 1
        elif mark == closer:
            depth -= 1
            if not depth:
                return position
    return None


def closing_brace(text: str, position: int) -> int:
    braces = ((match.start(1), match[1]) for match in _NEXT_BRACE.finditer(text, position))
    close = find_closer("{", braces)
    return len(text) if close is None else close


def is_balanced(text: str) -> bool:
    marks = _BRACKET.findall(text)
    return marks.count("{") == marks.count("}") and marks.count("(") == marks.count(")")


def without_template_arguments(head: str) -> str:
    count = 1
    while count:
        head, count = _INNERMOST_TEMPLATE_ARGUMENTS.subn("", head)
    return head


def pair_brackets(tokens: Sequence[str]) -> tuple[dict[int, int], list[int]]:
    """Each bracket's partner, or the end if it has none; and each token's bracket, or -1."""
    partner, parent, stack, awaited = {}, [], [-1], [""]
    for index, token in enumerate(tokens):
        if token == awaited[-1]:
            awaited.pop()
            opener = stack.pop()
            partner[opener], partner[index] = index, opener
        parent.append(stack[-1])
        if token in _CLOSER:
            stack.append(index)
            awaited.append(_CLOSER[token])
            if len(stack) > limits.BRACKET_DEPTH:
                raise limits.LimitError(f"it nests brackets over {limits.BRACKET_DEPTH} deep")
    partner.update(dict.fromkeys(stack[1:], len(tokens)))
    return partner, parent


class Stream:
    """Tokens by index. A `range` stands for a stretch of them."""

    def __init__(self, text: list[str], make_tokens: Callable[[], list[Token]]) -> None:
        self._make_tokens = make_tokens
        self.whole = range(len(text))
        self.partner, self.parent = pair_brackets(text)
        self.text = [*text, "", "", "", ""]  # text[-1] and a short look past the end are empty

    @classmethod
    def of_tokens(cls, tokens: list[Token]) -> "Stream":
        return cls([token.text for token in tokens], lambda: tokens)

    @classmethod
    def of_code(cls, code: str, start: int = 0, end: int | None = None) -> "Stream":
        text = token_texts(code, start, end)
        return cls(text, lambda: placed(text, code, start))

    def __len__(self) -> int:
        return len(self.whole)

    @cached_property
    def tokens(self) -> list[Token]:
        """Most streams turn out to hold no site, and never need these."""
        return self._make_tokens()

    @cached_property
    def places(self) -> Mapping[str, list[int]]:
        """Where each token text stands."""
        places = defaultdict(list)
        for index, word in zip(self.whole, self.text, strict=False):
            places[word].append(index)
        return places

    @cached_property
    def blocks(self) -> set[int]:
        """The braces that hold statements or declarations."""
        text, parent = self.text, self.parent
        with_statement = {parent[at] for word in (";", "case") for at in self.find(word)}
        with_comma = {parent[at] for at in self.find(",")}
        blocks, with_block = set(), set()
        for opener in reversed(self.find("{")):
            is_empty_body = text[opener - 1 : opener + 2] == [")", "{", "}"]
            holds_only_blocks = opener in with_block and opener not in with_comma
            is_value = text[opener - 1] in ("=", ",", "(")
            if opener in with_statement or is_empty_body or (holds_only_blocks and not is_value):
                blocks.add(opener)
                with_block.add(parent[opener])
        return blocks

    def find(self, word: str) -> Sequence[int]:
        return self.places.get(word, ())

    def find_in(self, word: str, span: range) -> Sequence[int]:
        places = self.find(word)
        return places and places[bisect_left(places, span.start) : bisect_left(places, span.stop)]

    def inside(self, opener: int) -> range:
        return range(opener + 1, self.partner[opener])

    def group(self, opener: int) -> range:
        """With its brackets."""
        return range(opener, self.after(opener))

    def is_closed_at(self, opener: int, stop: int, brackets: str = "({") -> bool:
        """Whether one of `brackets` opens there, and what it holds ends just before `stop`."""
        return self.text[opener] in tuple(brackets) and self.after(opener) == stop

    def arguments(self, opener: int) -> list[range]:
        return self.split(self.inside(opener))

    def rest(self, index: int) -> range:
        """From `index` to the end of the brackets around it."""
        return range(index, self.partner.get(self.parent[index], len(self)))

    def until(self, span: range, marks: Container[str]) -> range:
        """`span` up to the first of `marks` that is in no brackets of its own."""
        ends = (at for at in self.top_level(span) if self.text[at] in marks)
        return range(span.start, next(ends, span.stop))

    def back_to(self, index: int, marks: Container[str]) -> range:
        """What stands before `index` in the same brackets, and after the last of `marks`."""
        start, floor = index, self.parent[index] + 1
        while start > floor and self.text[start - 1] not in marks:
            start = self.before(start)
        return range(start, index)

    def after(self, index: int) -> int:
        """The next token, over a bracketed group."""
        close = self.partner.get(index, index)
        return close + 1 if close > index else index + 1

    def before(self, index: int) -> int:
        """The previous token, or the opener of the group that it closes."""
        return min(self.partner.get(index - 1, index - 1), index - 1)

    def top_level(self, span: range) -> Iterator[int]:
        index = span.start
        while index < span.stop:
            yield index
            index = self.after(index)

    def enclosing(self, index: int) -> Iterator[int]:
        while (index := self.parent[index]) >= 0:
            yield index

    def is_outermost(self, index: int) -> bool:
        """Whether no bracket is around it, but for a block's."""
        return self.parent[index] < 0 or self.parent[index] in self.blocks

    def texts(self, span: range) -> list[str]:
        return self.text[span.start : span.stop]

    def spell(self, span: range) -> str:
        return " ".join(self.texts(span)).replace(" :: ", "::")

    def after_template_arguments(self, index: int) -> int:
        """Past the `<...>` at `index`; `index` itself if none is there."""
        if self.text[index] != "<":
            return index
        depth = 0
        for at in self.top_level(range(index, min(len(self), index + _LONGEST_TEMPLATE_ARGUMENTS))):
            token = self.text[at]
            if token in _NEVER_IN_TEMPLATE_ARGUMENTS:
                break
            depth += {"<": 1, ">": -1, ">>": -2}.get(token, 0)
            if depth <= 0:
                return at + 1
        return index

    def after_name(self, index: int) -> int:
        """Past the qualified name at `index`; `index` itself if none is there."""
        end, at = index, index + (self.text[index] == "::")
        while self.text[at].isidentifier():
            end = self.after_template_arguments(at + 1) if self.text[at + 1] == "<" else at + 1
            if self.text[end] != "::":
                break
            at = end + 1 + (self.text[end + 1] == "template")
        return end

    def name_start(self, last: int) -> int:
        """Where the qualified name that ends with token `last` begins."""
        while self.text[last - 1] == "::" and self.text[last - 2].isidentifier():
            last -= 2
        return last

    def split(self, span: range, separator: str = ",") -> list[range]:
        """The non-empty stretches between top-level separators."""
        text, partner, stop = self.text, self.partner, span.stop
        parts, start, index = [], span.start, span.start
        marks = (separator, _AS_A_WORD.get(separator))
        while index < stop:
            if (token := text[index]) in marks:
                if start < index:
                    parts.append(range(start, index))
                start = index + 1
            elif token in _OPENERS:
                index = partner[index]
            elif token == "<" and text[index - 1].isidentifier():
                end = self.after_template_arguments(index)
                # In a list, an operand after the `>` shows two comparisons: `{a < b, c > d}`.
                if not (text[self.parent[index]] == "{" and self._starts_operand(end, span)):
                    index = self.after(max(index, min(end, stop) - 1)) - 1
            index += 1
        return [*parts, range(start, stop)] if start < stop else parts

    def _starts_operand(self, index: int, span: range) -> bool:
        is_word = index in span and self.text[index][0].isalnum()
        return is_word and self.parent[index] not in self.blocks

    def body_around(self, index: int) -> range:
        """The outermost block around `index`; nothing outside a function."""
        blocks = [opener for opener in self.enclosing(index) if opener in self.blocks]
        return self.inside(blocks[-1]) if blocks else range(0)

    def is_declared_at(self, index: int) -> bool:
        """Whether the identifier at `index` follows what may be a type, or `auto [`."""
        text, parent = self.text, self.parent[index]
        is_bound = text[parent] == "[" and text[parent - 1] in ("auto", "&", "&&")
        return text[index].isidentifier() and bool(
            is_bound or _ENDS_A_TYPE.fullmatch(text[index - 1])
        )

    def statement_start(self, index: int) -> int:
        """The first token of the statement that holds `index`, in the nearest block."""
        while not self.is_outermost(index):
            index = self.parent[index]
        floor = self.parent[index] + 1
        while index > floor:
            previous = self.before(index)
            ends_statement = self.text[previous] == ";" or self._ends_statement(previous)
            if ends_statement and self.text[index] not in ("else", "catch"):
                break
            index = previous
        return index

    def _ends_statement(self, opener: int) -> bool:
        if self.text[opener] != "{":
            return False
        if self.text[opener - 1] == ")":
            return True
        # A declarator may follow the body of a struct.
        head = self.text[opener - 2], self.text[opener - 1]
        return opener in self.blocks and "struct" not in head and "union" not in head

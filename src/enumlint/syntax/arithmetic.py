"""The value of an expression on whole numbers, whose names are already replaced."""

import operator
import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence

# Each string holds the operators that bind alike. The weakest come first.
C_PRECEDENCE = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
C_SPELLINGS = {
    "and": "&&", "or": "||", "not": "!", "not_eq": "!=",
    "bitand": "&", "bitor": "|", "xor": "^", "compl": "~",
}  # fmt: skip
_WIDTH = 64
_BINARY: dict[str, Callable[[int, int], int]] = {
    "||": lambda a, b: bool(a or b),
    "&&": lambda a, b: bool(a and b),
    "|": operator.or_, "^": operator.xor, "&": operator.and_,
    "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "<<": lambda a, b: a << b % _WIDTH,
    ">>": lambda a, b: a >> b % _WIDTH,
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": lambda a, b: b and a // b,
    "%": lambda a, b: b and a % b,
    "**": lambda a, b: a ** (b % _WIDTH),
}  # fmt: skip
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "~": operator.invert,
    "-": operator.neg,
    "+": operator.pos,
}
_COMPARING = ("==", "!=", "<", "<=", ">", ">=", "&")
_NUMBER = re.compile(
    r"(0x[\da-f]{1,16}|0b[01]{1,64}|0o?[0-7]{1,22}|\d{1,20})(?:[ulz]{0,3}|[iu](?:\d+|size))"
)
_CHARACTER = re.compile(r"(?:u8|[uUL])?'([^\\']|\\[0-7]{1,3}|\\x[\da-fA-F]{2}|\\[abfnrtv\\'\"])'")


def number_in(token: str) -> int | None:
    """The value of a literal, such as `1'000`, `0644`, `0xFFu8` or `'x'`."""
    if character := _CHARACTER.fullmatch(token):
        written = character[1]
        return ord(written.encode().decode("unicode_escape") if written[1:] else written)
    number = token[:1].isdigit() and _NUMBER.fullmatch(re.sub("['_]", "", token.lower()))
    if not number:
        return None
    is_octal = re.fullmatch("0[0-7]+", number[1])
    return int(number[1], 8 if is_octal else 10 if number[1].isdigit() else 0)


class Arithmetic:
    def __init__(self, tokens: Iterable[str], precedence: Sequence[str] = C_PRECEDENCE) -> None:
        self._tokens = deque(tokens)
        self._levels = {mark: at for at, marks in enumerate(precedence) for mark in marks.split()}
        self.compared: set[int] = set()  # the operands of its comparisons
        self.is_understood = True  # if not, what was not counts as 0, as it does in an #if
        self.value = self._choice()
        self.is_understood &= not self._tokens

    def _take(self) -> str:
        return self._tokens.popleft() if self._tokens else ""

    def _choice(self) -> int:
        value = self._binary(0)
        if not self._tokens or self._tokens[0] != "?":
            return value
        self._take()
        first = self._choice()
        self._take()
        second = self._choice()
        return first if value else second

    def _binary(self, lowest: int) -> int:
        left = self._operand()
        while self._tokens and (level := self._levels.get(self._tokens[0], -1)) >= lowest:
            mark = self._take()
            right = self._binary(level + (mark != "**"))
            if mark in _COMPARING:
                self.compared |= {left, right}
            if mark in ("<<", ">>", "**", "/", "%"):
                # Languages differ on these, once an operand is negative or large.
                self.is_understood &= left >= 0 and 0 <= right < _WIDTH
            left = int(_BINARY[mark](left, right))
            if left.bit_length() > _WIDTH:  # each language has its own answer to that
                left, self.is_understood = 0, False
        return left

    def _operand(self) -> int:
        token = self._take()
        if token in _UNARY:
            return int(_UNARY[token](self._operand()))
        if token == "(":
            value = self._choice()
            self.is_understood &= self._take() == ")"
            return value
        number = number_in(token)
        self.is_understood &= number is not None
        return int(token == "true") if number is None else number

"""Between a file's bytes, its text and its lines."""

import re
from bisect import bisect_right
from itertools import accumulate

# Stands for a line break that does not end a logical line, so that offsets and lines stay the same.
FOLD = "\v"
_LONE_RETURN = re.compile(r"\r(?!\n)")


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive as surrogates, so the text can be written back."""
    return data.decode("utf-8-sig", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def storable(text: str) -> str:
    """Valid Unicode, as the cache and JSON need. Other bytes become question marks."""
    return text.encode("utf-8", "replace").decode()


def blanked(pattern: str, text: str) -> str:
    """With spaces in place of each match, so that offsets stay the same."""
    return re.sub(pattern, lambda match: re.sub(".", " ", match[0]), text)


def with_plain_breaks(text: str) -> str:
    """The same length of text, in which every line ends with a line feed."""
    return _LONE_RETURN.sub("\n", text).replace(FOLD, " ")


def plain_text(data: bytes) -> str:
    return with_plain_breaks(decode(data))


class Lines:
    """Turns offsets into lines and columns, both counted from 1."""

    def __init__(self, text: str) -> None:
        lengths = (len(line) + 1 for line in text.replace(FOLD, "\n").split("\n"))
        self.starts = list(accumulate(lengths, initial=0))[:-1]

    def offset(self, line: int, column: int) -> int:
        return self.starts[line - 1] + column - 1

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1

"""From a file's bytes to its lines, comments, literals and tokens.

Whole files are only stripped of comments and searched for punctuation. Making every token takes
about five times as long, so that is kept for the declarations that may hold a site.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec import Struct

# Stands for a line break that does not end a logical line, so that offsets and lines stay the same.
FOLD = "\v"
_LONE_RETURN = re.compile(r"\r(?!\n)")
# In GBK and Shift-JIS a character may end in the byte of a backslash, which escapes nothing.
STRING = r'"(?:[^"\\\n\udc80-\udcff]++|[\udc80-\udcff]\\?|\\\r?[\s\S])*+"?'
# Several characters make one constant, unless the quote is a digit separator.
CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,14}|(?<!\w')[^'\\\n]{2,8})'"
_LEXEME = re.compile(
    r"//(?:[^\n\\]++|(?<=[\x00-\x7f])\\\r?\n|\\)*+"
    r"|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
    r'|R"(?:(?<!\wR")|(?<=\W[uUL]R")|(?<=\Wu8R"))'  # not the end of a macro's name
    r'(?P<fence>[^\s()\\"]{0,16})\((?P<raw>[\s\S]*?)(?:\)(?P=fence)"|\Z)'
    rf"|{STRING}|{CHARACTER}|\\[ \t\r]*+\n"
)
_TOKEN = re.compile(
    r"\s*+([(){}\[\];,]|[^\W\d]\w*+(?![\"'$])"
    rf"|(?:u8|[uUL])?R?{STRING}(?:sv?\b|_\w+)?|(?:u8|[uUL])?{CHARACTER}"
    r"|\.?\d(?:[eEpP][-+]|[\w.']){0,200}|[\w$]+"
    r"|::|->|\.\.\.|<=>|<<=?|>>=?|[-+*/%&|^!=<>]=|&&|\|\||\+\+|--|\S|$)"
)
_STRING_BODY = re.compile(r'\w*"(.*)"\w*', re.DOTALL)
_LAYOUT_ESCAPE = re.compile(r"\\[nrt]")
_ESCAPE = re.compile(r"\\.")
_WORD_CHARACTER = re.compile(r"\w")
IDENTIFIER = re.compile(r"[^\W\d]\w*")
LITERAL = rf"{STRING}|{CHARACTER}|'"  # whatever starts with a quote
_WORD_BYTES = bytes(
    byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256)
)
_WORD_CHARACTERS = _WORD_BYTES[:128].decode()
_UNSAFE_IN_STRING = str.maketrans({"\n": FOLD, '"': "'", "\\": "/"})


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


def spliced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Each stretch is replaced, unless it starts within the one before."""
    pieces, position = list[str](), 0
    for start, end, new in changes:
        if start >= position:
            pieces += text[position:start], new
            position = end
    return "".join(pieces) + text[position:]


def plain_text(data: bytes) -> str:
    """As long as the decoded text, with a line feed at the end of every line."""
    return _LONE_RETURN.sub("\n", decode(data)).replace(FOLD, " ")


class Lines:
    """Turns offsets into lines and columns, both counted from 1."""

    def __init__(self, text: str) -> None:
        lengths = [len(line) + 1 for line in text.replace(FOLD, "\n").split("\n")]
        self.starts = list(accumulate(lengths, initial=0))[:-1]

    def offset(self, line: int, column: int) -> int:
        return self.starts[line - 1] + column - 1

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1


def comments(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _LEXEME.finditer(text) if match[0].startswith("/"))


def strip_comments(text: str) -> str:
    """The same length of text, with no comments and each logical line on one line."""
    return _LEXEME.sub(_simplified, text)


def _simplified(match: re.Match[str]) -> str:
    lexeme = match[0]
    if lexeme[0] in "/\\":
        if "\n" not in lexeme:
            return " " * len(lexeme)
        return FOLD.join(" " * len(line) for line in lexeme.split("\n"))
    if match["raw"] is not None:
        return f'"{match["raw"].translate(_UNSAFE_IN_STRING)}"'.ljust(len(lexeme))
    return lexeme.replace("\n", FOLD)


class Token(Struct, frozen=True, gc=False):
    text: str
    at: int  # the offset to report
    start: int  # the source that it comes from: itself, or a whole macro invocation
    end: int
    macro: str = ""


def lex(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    return placed(token_texts(text, start, end), text, start)


def token_texts(text: str, start: int = 0, end: int | None = None) -> list[str]:
    return list(filter(None, _TOKEN.findall(text, start, len(text) if end is None else end)))


def placed(texts: Iterable[str], source: str, position: int) -> list[Token]:
    """The tokens for `texts`, which follow each other in `source` from `position` on."""
    find = source.find
    return [
        Token(text, at := find(text, position), at, position := at + len(text)) for text in texts
    ]


def string_body(token: str) -> str | None:
    match = _STRING_BODY.fullmatch(token) if '"' in token else None
    return storable(_LAYOUT_ESCAPE.sub(" ", match[1])) if match else None


def offsets_of(word: str, code: str) -> Iterator[int]:
    """Where it stands as a whole word. Compiling a pattern would take longer than the search."""
    start = code.find(word)
    while start >= 0:
        end = start + len(word)
        if not _WORD_CHARACTER.search(code[start - 1 : start] + code[end : end + 1]):
            yield start
        start = code.find(word, end + 1)


def identifiers_in(data: bytes) -> set[bytes]:
    """With the words in comments and strings. It is fast enough for a whole tree."""
    return set(data.translate(_WORD_BYTES).split())


def squash_bytes(data: bytes) -> bytes:
    """Without case, and without the marks that may join the words of a name."""
    return data.lower().translate(None, b"_-. ")


def only_strings(text: str) -> str:
    """The same lines, with nothing in them but their string literals."""
    pieces, end = list[str](), 0
    for match in _LEXEME.finditer(text):
        is_header = text[max(0, match.start() - 12) : match.start()].rstrip().endswith("include")
        if match[0][0] in 'R"' and not is_header:
            pieces += "\n" * text.count("\n", end, match.start()), _ESCAPE.sub(" ", match[0])
            end = match.end()
    return "".join(pieces)


def split_words(code: str) -> list[str]:
    """Its identifiers and numbers, with the words in its strings."""
    return code.translate(_WORD_CHARACTERS).split()

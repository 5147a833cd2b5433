"""Small readings of an expression's tokens, and where statements begin and end."""

import re
from functools import lru_cache

from enumlint.model.names import words
from enumlint.syntax.lexer import string_body
from enumlint.syntax.tokens import Stream

NULL_POINTERS = frozenset({"NULL", "nullptr", "0", "__null"})
_LITERAL_WORDS = NULL_POINTERS | {"true", "false", "this"}
_INTEGER_TYPE = re.compile(r"(?:std::)?(?:u?int\w*|unsigned|long|short|char|s?size_t|[ui]\d+)")
_CONVERTS = re.compile(
    r"\b(?:cast|underlying|optional|(?:to|as) ?(?:int|integer|index|integral|base))\b"
)
_NOT_NAMES = _LITERAL_WORDS | {"sizeof", "const", "signed"}
_CONSTANT_LIKE = re.compile(r"::|^_*[A-Z]|^[ke][A-Z_]")
JUMPS = frozenset({"return", "co_return", "throw", "break", "continue", "goto"})
CONTROLS = frozenset({"if", "for", "while", "switch"})


def is_integer_type(name: str) -> bool:
    return bool(_INTEGER_TYPE.fullmatch(name))


@lru_cache(maxsize=4096)
def is_conversion(callee: str) -> bool:
    return is_integer_type(callee) or bool(_CONVERTS.search(" ".join(words(callee)).lower()))


def core(stream: Stream, span: range) -> range:
    """`span` without the parentheses and casts around it."""
    while len(span) > 1:
        if stream.text[span.start] == "+":  # often overloaded to convert an enum
            span = span[1:]
            continue
        group = stream.after_name(span.start)
        if stream.text[group] not in ("(", "{") or group >= span.stop:
            break
        callee, rest = range(span.start, group), range(stream.after(group), span.stop)
        if not rest and (not callee or is_conversion(stream.spell(callee))):
            if len(stream.arguments(group)) != 1:
                break
            span = stream.inside(group)
        elif not callee and rest and _starts_operand(stream.text[rest.start]):
            span = rest
        else:
            break
    return span


def _starts_operand(token: str) -> bool:
    return token in ("(", "::") or token[0].isalnum() or token[0] in '_"'


def name_in(stream: Stream, span: range) -> str:
    """The qualified name that `span` is, casts aside; or nothing."""
    span = core(stream, span)
    if span and stream.after_name(span.start) == span.stop:
        name = stream.spell(span).replace(":: ", "::")
        return "" if name in _LITERAL_WORDS else name
    return ""


def names_in(stream: Stream, span: range) -> list[str]:
    """The qualified names of values in an expression, without those of functions and fields."""
    text, names, index = stream.text, [], span.start
    while index < span.stop:
        end = stream.after_name(index)
        if end > index:
            name = stream.spell(range(index, end)).replace(":: ", "::")
            is_value = text[end] not in ("(", "{") and text[index - 1] not in (".", "->")
            if is_value and name not in _NOT_NAMES and not is_integer_type(name):
                names.append(name)
        index = max(end, index + 1)
    return names


def looks_constant(name: str) -> bool:
    return bool(_CONSTANT_LIKE.search(name))


def strings_in(stream: Stream, span: range) -> list[str]:
    """The string literals in `span`, adjacent ones joined."""
    strings: list[str] = []
    for index in span:
        if '"' in stream.text[index] and (body := string_body(stream.text[index])) is not None:
            if index > span.start and '"' in stream.text[index - 1][-3:] and strings:
                strings[-1] += body
            else:
                strings.append(body)
    return strings


def only_string(stream: Stream, span: range) -> str | None:
    """It may be repeated, as in `strncmp(s, "a", sizeof "a")`."""
    strings = strings_in(stream, span)
    return strings[0] if len(set(strings)) == 1 else None


def constant_in(stream: Stream, span: range) -> str | None:
    """How `span` is spelled, if it looks like a constant."""
    if name := name_in(stream, span):
        return name if looks_constant(name) else None
    if (text := only_string(stream, span)) is not None:
        return f'"{text}"'
    tokens = stream.texts(core(stream, span))
    is_literal = all(
        word in _LITERAL_WORDS or (word[0] in "0123456789.'-" and word != ".") for word in tokens
    )
    return "".join(tokens) if tokens and (is_literal or tokens[0] == "sizeof") else None


def is_designator(stream: Stream, start: int) -> bool:
    """As in `[RED] = 1`. A lambda starts with a bracket too."""
    return stream.text[start] == "[" and stream.text[stream.after(start)] in ("=", ".", "[")


def condition_of(stream: Stream, keyword: int) -> int:
    """Where the parenthesis after `if`, `for`, `while` or `switch` should stand."""
    return keyword + 2 if stream.text[keyword + 1] == "constexpr" else keyword + 1


def statement_end(stream: Stream, start: int) -> int:
    """Just past the statement at `start`, with all that it governs."""
    text, last = stream.text, len(stream)
    if text[start : start + 2] == ["[", "["]:  # such as [[likely]]
        start = stream.after(start)
    while text[min(start, last)] in CONTROLS and text[opener := condition_of(stream, start)] == "(":
        if text[start] != "if":
            start = stream.after(opener)
            continue
        end = statement_end(stream, stream.after(opener))
        if text[end] != "else":
            return end
        start = end + 1
    if start < last and text[start] == "{":
        return min(stream.after(start), last)
    end = stream.until(range(start, last), (";", "}", "case")).stop
    return end + (text[end] == ";")


def statement_at(stream: Stream, start: int) -> range:
    return range(start, statement_end(stream, start))


def statements(stream: Stream, span: range) -> list[range]:
    """The statements in `span`, out of their plain blocks and without their semicolons."""
    text, found, index = stream.text, [], span.start
    while index < span.stop:
        if text[index] == "[" or text[index : index + 2] == ["__attribute__", "("]:
            index = stream.after(index if text[index] == "[" else index + 1)
        elif text[index : index + 2] == ["do", "{"] or text[index] in ("{", "}", ";"):
            index += 1
        elif text[index : index + 4] == ["while", "(", "0", ")"]:
            index += 4
        else:
            end = max(index + 1, min(statement_end(stream, index), span.stop))
            found.append(range(index, end - 1 if text[end - 1] == ";" else end))
            index = end
    return found


def final_jump(stream: Stream, steps: list[range]) -> str:
    """The keyword by which the statements always leave, if they do."""
    return next((stream.text[step.start] for step in steps if stream.text[step.start] in JUMPS), "")

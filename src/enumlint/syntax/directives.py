"""`// enumlint: ...` comments."""

import re
from collections.abc import Iterator

from enumlint.model.errors import nearest_spelling
from enumlint.model.facts import Directive
from enumlint.syntax.encoding import Lines
from enumlint.syntax.lexer import comments
from enumlint.syntax.macros import MACRO_CALL

_ACTIONS = ("ignore", "complete", "sentinel", "stable", "copy-of")
_FORMS = "ignore, ignore(NAME, ...), complete, sentinel, stable or copy-of(ENUM)"
_DIRECTIVE = re.compile(r"/[/*][/*!<\s]*enumlint\s*:(.*)", re.DOTALL)
_REQUEST = re.compile(r"([\w-]*)\s*(?:\(([^()]*)\))?")
_ENUM_BODY = re.compile(r"\benum\b[^{};]{0,300}\{[^{}]*+\}?")
CONSTANT = re.compile(
    r"^[ \t]*+(?:#[ \t]*define[ \t]++(?P<macro>\w++)[ \t]++(?P<body>.{1,200})"
    r"|(?=[\w: \t]*\bconst(?:expr)?\s)(?:[\w:]++[ \t]++)+"
    r"(?P<name>\w++)\s*[={](?P<value>[^;{}]{1,200})\}?;)",
    re.MULTILINE,
)
_CODE = re.compile(r"\S")


def read_directives(text: str, code: str) -> tuple[Directive, ...]:
    if "enumlint" not in text:
        return ()
    lines = Lines(text)
    enum_lines = [
        range(lines.position(body.start())[0], lines.position(body.end())[0] + 1)
        for body in _ENUM_BODY.finditer(code)
    ]
    directives = []
    for comment in comments(text):
        if not (match := _DIRECTIVE.match(comment[0].removesuffix("*/"))):
            continue
        line, column = lines.position(comment.start())
        target = _CODE.search(code, lines.starts[line - 1])
        target_line = lines.position(target.start())[0] if target else line
        action, names, problem = read_request(match[1])
        start = lines.starts[target_line - 1]
        is_on_enum = any(target_line in body for body in enum_lines)
        if action == "sentinel" and not is_on_enum:
            problem = problem or "it is not on an enumerator"
        elif action == "stable" and not is_on_enum and not MACRO_CALL.match(code, start):
            problem = problem or "it is not on an enum"
        is_defining = is_on_enum or bool(CONSTANT.match(code, start))
        directives.append(Directive(line, column, target_line, action, names, problem, is_defining))
    return tuple(directives)


def directives_after(comment_mark: str, text: str) -> Iterator[Directive]:
    """Those in the line comments of another language."""
    lines = Lines(text)
    for match in re.finditer(rf"{re.escape(comment_mark)}\s*enumlint\s*:(.*)", text):
        line, column = lines.position(match.start())
        stands_alone = not text[lines.starts[line - 1] : match.start()].strip()
        yield Directive(line, column, line + 1 if stands_alone else line, *read_request(match[1]))


def read_request(request: str) -> tuple[str, tuple[str, ...], str]:
    if not (match := _REQUEST.fullmatch(request.split("--")[0].strip())):
        return (
            "",
            (),
            f"write {_FORMS}, then '-- reason'",
        )
    action, names = match[1], tuple(re.findall(r"\w+(?![\w:])", match[2] or ""))
    if action not in _ACTIONS:
        return "", names, f"'{action}' is unknown{nearest_spelling(action, _ACTIONS)}"
    if action == "copy-of":
        names = tuple(re.findall(r"[\w:]+", match[2] or ""))
        return action, names, "" if len(names) == 1 else "write copy-of(ENUM), with one enum"
    if match[2] is not None and action != "ignore":
        return action, names, f"'{action}' takes no names"
    if match[2] is not None and not names:
        return action, names, "its list of names is empty"
    return action, names, ""

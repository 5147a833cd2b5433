"""`// enumlint: ...` comments."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from enumlint.model.errors import nearest_spelling
from enumlint.model.facts import Directive
from enumlint.syntax.dependencies import CONSTANT
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import Lines, comments
from enumlint.syntax.macros import MACRO_CALL

_ACTIONS = ("ignore", "complete", "sentinel", "stable", "copy-of")
_FORMS = "ignore, ignore(NAME, ...), complete, sentinel, stable or copy-of(ENUM)"
_DIRECTIVE = re.compile(r"(?:/[/*][/*!<\s]*+|#[#=\s]*+)enumlint\s*:(.*)", re.DOTALL)
_REQUEST = re.compile(r"([\w-]*)\s*(?:\(([^()]*)\))?")
_CODE = re.compile(r"\S")


def directives_in(remarks: Iterable[tuple[int, str]], code: str) -> Iterator[Directive]:
    """Each comment comes with its offset. `code` is blank wherever no directive can apply."""
    lines = Lines(code)
    for start, remark in remarks:
        if match := _DIRECTIVE.match(remark.removesuffix("*/").removesuffix("=#")):
            line, column = lines.position(start)
            follows_code = code[lines.starts[line - 1] : start].strip()
            target = None if follows_code else _CODE.search(code, start + len(remark))
            target_line = lines.position(target.start())[0] if target else line
            yield Directive(line, column, target_line, *_read_request(match[1]))


def c_directives(text: str, code: str) -> Iterator[Directive]:
    """C and C++ have some that belong on an enum."""
    if "enumlint" not in text:
        return
    lines = Lines(code)
    enum_lines = {
        line
        for enum in enum_texts(code)
        for line in range(lines.position(enum.start)[0], lines.position(enum.end)[0] + 1)
    }
    for each in directives_in(((match.start(), match[0]) for match in comments(text)), code):
        start, is_on_enum = lines.starts[each.target_line - 1], each.target_line in enum_lines
        problem = each.problem
        if each.action == "sentinel" and not is_on_enum:
            problem = problem or "it is not on a member of an enum"
        elif each.action == "stable" and not is_on_enum and not MACRO_CALL.match(code, start):
            problem = problem or "it is not on an enum"
        is_defining = is_on_enum or bool(CONSTANT.match(code, start))
        yield replace(each, problem=problem, is_on_a_definition=is_defining)


def _read_request(request: str) -> tuple[str, tuple[str, ...], str]:
    if not (match := _REQUEST.fullmatch(request.split("--")[0].strip())):
        return "", (), f"write {_FORMS}, then '-- reason'"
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

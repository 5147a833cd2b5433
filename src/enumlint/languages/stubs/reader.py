"""Reads the classes of a Python stub that may describe a bound enum. The stub is never run."""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator
from typing import ClassVar

from enumlint.model import vocabulary
from enumlint.model.facts import Facts
from enumlint.model.locations import Location
from enumlint.model.sites import Binding, Entry, Site
from enumlint.project.tree import UnreadableError
from enumlint.syntax.directives import directives_after
from enumlint.syntax.encoding import decode

# Generators write a member called `None` as it is, which is not Python.
_KEYWORDS = "|".join(sorted(set(keyword.kwlist) - {"else", "try", "except", "finally", "lambda"}))
_KEYWORD_MEMBER = re.compile(
    rf"^([ \t]+(?:{_KEYWORDS}))(?=[ \t]*(?::[ \t]*\S|=[^=]))", re.MULTILINE
)
_NUMBER_TYPE = re.compile(r"(?:[\w.]+\[)*(?:\w+\.)*int\]*")
_CLASS_TYPE = re.compile(r"\b[tT]ype\[")
COMMENT_MARK = "#"
_NOT_MEMBERS = ("name", "value")
_SPEAKS_OF_ENUMS = re.compile(rb"Enum\b|Flag\b|__members__|__entries")


class StubClass(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "stub"

    binding: Binding | None = None


def read_stub(path: str, data: bytes) -> Facts:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(_KEYWORD_MEMBER.sub(r"\1_", data.decode("utf-8-sig", "replace")))
    except (SyntaxError, ValueError) as error:
        if _SPEAKS_OF_ENUMS.search(data):
            raise UnreadableError(f"it is not valid Python: {error}") from error
        module = ast.Module([], [])
    return Facts(
        tuple(_classes(path, module, "")), tuple(directives_after(COMMENT_MARK, decode(data)))
    )


def _classes(path: str, parent: ast.AST, scope: str) -> Iterator[Site]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef):
            if entries := tuple(_members(path, node)):
                yield StubClass(
                    name=node.name, location=_locate(path, node), scope=scope, entries=entries
                )
            yield from _classes(path, node, f"{scope}.{node.name}".lstrip("."))
        elif isinstance(node, ast.If):
            yield from _classes(path, node, scope)


def _members(path: str, definition: ast.ClassDef) -> Iterator[Entry]:
    is_enum = any(
        vocabulary.head_noun(ast.unparse(base)) in ("enum", "flag") for base in definition.bases
    )
    has_own_type = re.compile(
        rf"(?:(?:\w+\.)*(?:ClassVar|Final|Literal)\[)*'?(?:\w+\.)*{definition.name}'?\]*|Self"
    ).fullmatch
    has_methods = any(isinstance(node, ast.FunctionDef) for node in definition.body)
    targets: list[ast.expr]
    for node in _statements(definition):
        if isinstance(node, ast.AnnAssign):
            annotation = ast.unparse(node.annotation)
            is_number = bool(_NUMBER_TYPE.fullmatch(annotation)) and not has_methods
            is_member = is_enum or is_number or has_own_type(annotation)
            targets = [node.target] if is_member and not _CLASS_TYPE.search(annotation) else []
        elif isinstance(node, ast.Assign):
            targets = node.targets[:1]
        else:
            continue
        for target in targets:
            name = target.id if isinstance(target, ast.Name) else "__"
            is_special = name.startswith("__") or name[0] == name[-1] == "_"
            if not is_special and name not in _NOT_MEMBERS:
                yield Entry(_locate(path, target), text=name)


def _statements(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        yield from _statements(node) if isinstance(node, ast.If) else [node]


def _locate(path: str, node: ast.stmt | ast.expr) -> Location:
    return Location(path, node.lineno, node.col_offset + 1)

"""How long a line of a file may be."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from enumlint.project.tree import Tree, UnreadableError

_STYLE_FILES = (".clang-format", "_clang-format")
_COLUMN_LIMIT = re.compile(rb"^\s*ColumnLimit\s*:\s*['\"]?(\d{1,6})", re.MULTILINE)
_BASE_STYLE = re.compile(rb"^\s*BasedOnStyle\s*:\s*['\"]?(\w+)", re.MULTILINE)
_LIMITS_OF_STYLES = {b"microsoft": 120, b"gnu": 79, b"webkit": 0}
_USUAL_LIMIT = 80


def line_width(tree: Tree, path: str, text: str) -> int:
    """The nearest .clang-format's limit; without one, the file's longest line."""
    return _column_limit(tree, path) or max(_USUAL_LIMIT, _longest_line(text))


@lru_cache(maxsize=1)
def _longest_line(text: str) -> int:
    return max(len(line.expandtabs()) for line in text.splitlines())


def _column_limit(tree: Tree, path: str) -> int:
    for folder in PurePosixPath(path).parents:
        for name in filter(None, (tree.find(str(folder / each)) for each in _STYLE_FILES)):
            with suppress(UnreadableError):
                style = tree.read(name)
                if limit := _COLUMN_LIMIT.search(style):
                    return int(limit[1])
                base = match[1].lower() if (match := _BASE_STYLE.search(style)) else b""
                if base != b"inheritparentconfig":
                    return _LIMITS_OF_STYLES.get(base, _USUAL_LIMIT)
    return 0

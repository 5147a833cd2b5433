"""Fits lines to a terminal."""

import textwrap

from click import unstyle

from enumlint.report.view import printable

_NARROWEST = 20


def fitted(label: str, text: str, width: int) -> list[str]:
    """`text` after a label that may be coloured. With no width, it stays on one line."""
    text, indent = printable(text), len(unstyle(label))
    if not width:
        return [label + text]
    room = max(width - indent, _NARROWEST)
    first, *rest = textwrap.wrap(text, room, break_on_hyphens=False) or [text]
    return [label + first, *(" " * indent + line for line in rest)]


def cut(text: str, width: int) -> str:
    return text if not width or len(text) <= width else text[: max(1, width - 3)] + "..."

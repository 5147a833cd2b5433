"""The rules' ids, and the one text that explains each: `explain` and SARIF share it."""

import re
from functools import cache
from importlib import resources
from typing import NamedTuple

# A rule's place here is its code in the msvc format, so new ones go at the end.
RULE_IDS = (
    "missing-case",
    "missing-entry",
    "missing-binding",
    "array-mismatch",
    "wrong-name",
    "duplicate-entry",
    "stub-mismatch",
    "tiling-undeclared-value",
    "tiling-parameter-mismatch",
    "tiling-overflow",
    "tiling-duplicate",
    "tiling-malformed",
    "tiling-unselected-value",
    "unchecked-site",
    "unused-suppression",
    "stale-marker",
    "duplicate-value",
    "copy-mismatch",
    "value-changed",
)


class Explanation(NamedTuple):
    summary: str
    text: str  # Markdown, summary included


@cache
def explanations() -> dict[str, Explanation]:
    page = resources.files(__package__).joinpath("reference.md").read_text("utf-8")
    _, *parts = re.split(r"^## (.+)\n\n", page, flags=re.MULTILINE)
    return {
        rule: Explanation(text.partition("\n\n")[0].replace("\n", " "), text.strip())
        for rule, text in zip(parts[::2], parts[1::2], strict=True)
    }

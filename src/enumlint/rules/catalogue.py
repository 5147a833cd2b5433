"""The rules' ids, and the one text that explains each: `explain` and SARIF share it."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from enumlint.model.findings import THEM

# Each rule with its usual remedy. Its place is its code in the msvc format, so new ones go last.
REMEDIES = {
    "missing-case": f"add a case for {THEM}",
    "missing-entry": f"add {THEM}",
    "missing-binding": f"bind {THEM} too",
    "array-mismatch": "give each member one slot, in the order of the enum",
    "wrong-name": "correct the string or the member",
    "duplicate-entry": "remove or correct one of the two",
    "stub-mismatch": "update the stub",
    "tiling-undeclared-value": "declare the value, or use another",
    "tiling-parameter-mismatch": "follow the key's declaration",
    "tiling-overflow": "change the widths or the values",
    "tiling-duplicate": "remove or correct one of the two",
    "tiling-malformed": "",
    "tiling-unselected-value": f"select {THEM}, or do not declare {THEM}",
    "unchecked-site": "",
    "unused-suppression": "correct or remove it",
    "stale-marker": "make it cover every member",
    "duplicate-value": "give one a new value, or write it equal to the other",
    "copy-mismatch": "update the copy",
    "value-changed": "keep the old values and append new members",
}
RULE_IDS = tuple(REMEDIES)


class Explanation(NamedTuple):
    summary: str
    text: str  # Markdown, summary included


@cache
def explanations() -> dict[str, Explanation]:
    page = Path(__file__).with_name("reference.md").read_text("utf-8")
    _, *parts = re.split(r"^## (.+)\n\n", page, flags=re.MULTILINE)
    return {
        rule: Explanation(text.partition("\n\n")[0].replace("\n", " "), text.strip())
        for rule, text in zip(parts[::2], parts[1::2], strict=True)
    }

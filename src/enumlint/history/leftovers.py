"""Members that a change removed or renamed, and that a copy still has."""

from enumlint.copies.names import match_names
from enumlint.copies.site import Copy
from enumlint.model.changes import EnumChange
from enumlint.model.enums import values_by_name
from enumlint.model.findings import NAMES, Finding
from enumlint.rules.wording import finding


def leftovers(copy: Copy, change: EnumChange) -> Finding | None:
    """It names them as the copy does. An old name may stay beside the new one."""
    if not change.earlier or not (gone := change.gone()):
        return None
    own = tuple(entry.text or "" for entry in copy.entries)
    before = match_names(own, change.earlier.names)
    now = match_names(own, tuple(values_by_name(change.enum)))
    stale = [
        name
        for name in own
        if before.get(name) in gone and name not in now and gone[before[name]] not in now.values()
    ]
    if not stale:
        return None
    message = f"{copy.describe()} still has {NAMES}; {change.fate_of(before[stale[0]])}"
    return finding("copy-mismatch", copy, message, stale)

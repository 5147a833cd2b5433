"""duplicate-entry: the same enumerator as a key, or the same Python name, twice."""

from collections.abc import Iterator

from enumlint.model.findings import Finding
from enumlint.model.sites import Entry, Site
from enumlint.rules.wording import finding


def repeats(site: Site) -> Iterator[tuple[Entry, Entry]]:
    """Each entry that repeats an earlier one, with that one."""
    unique_key = site.traits().unique_key
    seen: dict[str, Entry] = {}
    for entry in site.entries if unique_key else ():
        key = entry.text if unique_key == "string" else entry.name
        if key and entry.last_value is None and seen.setdefault(key, entry) is not entry:
            yield entry, seen[key]


def duplicate_finding(site: Site, entry: Entry, first: Entry) -> Finding:
    if site.traits().unique_key == "string":
        name, what = entry.text or "", f'binds the Python name "{entry.text}"'
    else:
        name, what = entry.name or "", f"has the key {entry.name}"
    message = f"{site.describe()} {what} twice; the first is on line {first.location.line}"
    return finding("duplicate-entry", site, message, [name], severity="error", entry=entry)

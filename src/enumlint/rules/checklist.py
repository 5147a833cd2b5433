"""Which of an enum's values a site handles."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from enumlint.model import vocabulary
from enumlint.model.enums import Enum, Enumerator, Key
from enumlint.model.names import Affixes, echoes, lowered, squash, unqualified
from enumlint.model.sites import Entry, Site


class Checklist:
    """An enum's real values, each under its first name that is no sentinel."""

    def __init__(self, enum: Enum, declared_sentinels: Collection[str] = ()) -> None:
        self.enum = enum
        members, sentinels = enum.enumerators, enum.sentinels
        self.by_name = {member.name: member for member in members}
        unusable = (member.name for member in members if member.is_unusable)
        self.markers = sentinels.markers.union(unusable, declared_sentinels)
        self.nulls = sentinels.nulls - self.markers
        self.aliases: dict[Key, list[str]] = defaultdict(list)
        for member in members:
            self.aliases[member.key].append(member.name)
        self.required: dict[Key, Enumerator] = {}
        self.optional: dict[Key, Enumerator] = {}  # null values, which only --strict asks for
        for member in members:
            if member.name not in self.markers and not member.is_mask:
                group = self.optional if member.name in self.nulls else self.required
                group.setdefault(member.key, member)
        for key in self.required.keys() & self.optional.keys():
            # `kDefault = kNone` is still the null value.
            del (self.required if self.required[key].is_derived else self.optional)[key]
        self.affixes = Affixes.shared_by(member.name for member in self.required.values())

    def key(self, name: str) -> Key:
        return self.by_name[name].key

    def keys_of(self, entry: Entry) -> Iterable[Key]:
        if entry.value is not None and entry.last_value is not None:
            low, high = entry.value, entry.last_value
            return [key for key in self.aliases if isinstance(key, int) and low <= key <= high]
        if entry.name in self.by_name and entry.last_name in self.by_name:
            names = list(self.by_name)
            return map(self.key, names[names.index(entry.name) : names.index(entry.last_name) + 1])
        if entry.name in self.by_name:
            return [self.by_name[entry.name].key]
        return [] if entry.value is None else [entry.value]

    def is_echoed(self, key: Key, text: str | None) -> bool:
        return any(echoes(text, name, self.affixes) for name in self.aliases.get(key, ()) if text)

    def is_name_of(self, name: str, text: str | None) -> bool:
        """Or of one of its aliases."""
        return self.is_echoed(self.key(name), text)

    def in_order(self, members: Iterable[Enumerator]) -> tuple[str, ...]:
        names = (member.name for member in members)
        return tuple(sorted(names, key=self.enum.places.__getitem__))


class Tally(NamedTuple):
    handled: tuple[str, ...]
    gaps: tuple[str, ...]
    strict_gaps: tuple[str, ...]  # the gaps again, with the null values that it lacks
    share: float  # of the members that have an entry or are gaps


def tally_of(site: Site, checklist: Checklist) -> Tally:
    traits = site.traits()
    listed = {key for entry in site.entries for key in checklist.keys_of(entry)}
    mentioned = set(map(checklist.key, site.mentioned)) - listed
    keys = listed | mentioned
    if traits.is_designated:
        keys |= {key for key in checklist.aliases if isinstance(key, int) and key < 0}
    kept_out = set(map(checklist.key, site.kept_out)) - keys
    gaps, null_gaps = (
        [member for key, member in group.items() if key not in keys and key not in kept_out]
        for group in (checklist.required, checklist.optional)
    )
    default = traits.fallback.entry
    if default and (default.text or default.result or default.name):
        null_gaps = [each for each in null_gaps if not _serves(default, each, checklist)]
        served = [each for each in gaps if _serves(default, each, checklist)]
        # "mix" echoes both MIX and HUB_MIX, and can stand for only one.
        nearest = min(served, key=lambda each: len(each.name), default=None)
        gaps = [each for each in gaps if each is not nearest]
        if not nearest and default.text and _stands_for_all(default.text, gaps, checklist):
            gaps = []
    handled = checklist.required.keys() - kept_out - {member.key for member in gaps}
    count = len(handled - mentioned)
    return Tally(
        checklist.in_order(checklist.required[key] for key in handled),
        checklist.in_order(gaps),
        checklist.in_order(gaps + null_gaps),
        count / max(1, count + len(gaps)),
    )


def unconditional(site: Site, gaps: Iterable[str]) -> list[str]:
    """The gaps that no inactive #if branch of the site names."""
    inactive = set(site.inactive_names)
    return [name for name in gaps if name not in inactive]


def _serves(default: Entry, member: Enumerator, checklist: Checklist) -> bool:
    """Whether the default branch yields this very enumerator, or its name."""
    text = default.text or unqualified(default.result or "")
    return member.key in checklist.keys_of(default) or checklist.is_echoed(member.key, text)


def _stands_for_all(text: str, gaps: list[Enumerator], checklist: Checklist) -> bool:
    """Whether the fallback's string abbreviates the one gap, or is a word that all share."""
    if vocabulary.is_placeholder(text):
        return False
    squashed, stems = squash(text), [lowered(checklist.affixes.stem(each.name)) for each in gaps]
    if len(gaps) == 1 and abbreviates(squashed, "".join(stems[0])):
        return True
    is_shared = all(squashed in stem or "".join(stem).startswith(squashed) for stem in stems)
    return is_shared and len(squashed) > 2


def abbreviates(short: str, whole: str) -> bool:
    """Whether it keeps the first letter and the order of some others, as `mul` and `wkend` do."""
    letters = iter(whole)
    return len(short) > 1 and short[0] == whole[:1] and all(letter in letters for letter in short)

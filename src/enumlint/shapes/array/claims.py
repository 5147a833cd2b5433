"""Which member each slot of an array is about, by what is written in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain

from enumlint.model.enums import Enumerator
from enumlint.model.names import Affixes, echoes, lower_words, lowered, spellings, squash
from enumlint.model.sites import Array
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import storable

_SHORTEST_ABBREVIATION = 3
_MOST_COLUMNS = 4
_MOST_LOOSE = 300  # members to match loosely, which takes the square of their number
_COMMENT = re.compile(r"//(.*)|/\*(.*?)\*/")


class Claims:
    def __init__(self, site: Array, members: list[Enumerator], by_slot: Mapping[int, str]) -> None:
        """`by_slot` has the member whose value each slot is."""
        self._by_slot = by_slot
        self._affixes = Affixes.shared_by(member.name for member in members)
        self._stems = {member.name: self._affixes.bare(member.name) for member in members}
        self._owners: dict[str, set[str]] = defaultdict(set)
        for member in members:
            for form in spellings(member.name, self._affixes):
                self._owners[form].add(member.name)
        self._owners |= {stem: {name} for name, stem in self._stems.items()}
        self._entries = site.entries
        columns = [[entry.text for entry in site.entries]]
        width = min((len(each.hints) for each in site.entries if each.text is not None), default=0)
        for at in range(1, min(_MOST_COLUMNS, width)) if any(columns[0]) else ():
            columns.append([None if each.text is None else each.hints[at] for each in site.entries])
        # The column of strings that names the most slots.
        readings = ((texts, self._firm(texts)) for texts in columns)
        self.texts, self.firm = max(readings, key=lambda each: len(each[1]))

    def _firm(self, texts: list[str | None]) -> dict[int, str]:
        """Only where most strings name a member."""
        claims = {}
        for slot, text in enumerate(texts):
            if text and slot in self._by_slot and echoes(text, self._by_slot[slot], self._affixes):
                claims[slot] = self._by_slot[slot]
            elif text and len(names := self._owners.get(squash(text), set())) == 1:
                (claims[slot],) = names
        if len(claims) * 2 < sum(map(bool, texts)):
            return {}
        # A name that stands in its own slot and again in another is a shared label, not a shift.
        settled = dict(claims.items() & self._by_slot.items())
        taken = set(settled.values())
        return {slot: name for slot, name in claims.items() if slot in settled or name not in taken}

    def is_exact(self, slot: int, name: str) -> bool:
        return squash(self.texts[slot] or "") in (self._stems[name], squash(name))

    def resembles(self, text: str, name: str) -> bool:
        """Whether they share a word, or `text` abbreviates the name."""
        shared = set(lowered(self._affixes.stem(name))).intersection(lower_words(text))
        return bool(shared) or self._abbreviates(text, name)

    def with_loose(self) -> dict[int, str]:
        """Adds the slots whose strings, identifiers or comments point to just one other member."""
        free = self._stems.keys() - self.firm.values()
        claims = dict(self.firm)
        for slot, entry in enumerate(self._entries):
            if slot not in claims and len(free) <= _MOST_LOOSE:
                names = [name for name in free if self._is_hinted(name, entry.hints)]
                longest = max(names, key=lambda name: len(self._stems[name]), default="")
                if names and all(self._stems[name] in self._stems[longest] for name in names):
                    claims[slot] = longest
        counts = Counter(claims.values())
        return {at: name for at, name in claims.items() if at in self.firm or counts[name] == 1}

    def _is_hinted(self, name: str, hints: tuple[str, ...]) -> bool:
        own = set(lowered(self._affixes.stem(name)))
        return any(self._abbreviates(each, name) or own <= set(lower_words(each)) for each in hints)

    def _abbreviates(self, text: str, name: str) -> bool:
        squashed = squash(text)
        return len(squashed) >= _SHORTEST_ABBREVIATION and self._stems[name].startswith(squashed)


def slot_comments(unit: Unit, spans: list[tuple[int, int] | None]) -> list[tuple[str, ...]]:
    """For each slot, the comment on its line before it, or else the one after it."""
    text = unit.project.text(unit.job.path).written
    placed = [span for span in spans if span]
    if not placed or len(set(placed)) < len(spans):
        return [()] * len(spans)
    edges = [text.rfind("\n", 0, placed[0][0]), *chain.from_iterable(placed), len(text)]
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    before = [_first_comment(text[start:end].rpartition("\n")[2]) for start, end in gaps[:-1]]
    rests = (text[start : min(end, start + 200)] for start, end in gaps[1:])
    after = [_first_comment(each.partition("\n")[0]) for each in rests]
    return before if before[0] or not any(after) else after


def _first_comment(text: str) -> tuple[str, ...]:
    match = _COMMENT.search(text)
    return (storable((match[1] or match[2] or "").strip()),) if match else ()

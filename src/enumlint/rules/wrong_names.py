"""wrong-name: a string that breaks its site's convention, or that its parser cannot read back."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from enumlint.model import vocabulary
from enumlint.model.enums import Key
from enumlint.model.findings import NAMES, Finding, Related
from enumlint.model.names import lower_words, spellings, squash, words
from enumlint.model.sites import Entry
from enumlint.model.vocabulary import is_placeholder
from enumlint.rules.findings import finding
from enumlint.rules.intent import FEW_GAPS, MOST
from enumlint.rules.situation import Checklist, Situation

_FEWEST_ENTRIES = 3
_WORKING_ARMS = 0.25  # for each named one; with more, its strings are not meant as names
_FEWEST_SHARED = 3  # names, for a printer and a parser to be a pair


class Misnamed(NamedTuple):
    entry: Entry
    name: str
    owner: str  # the enumerator that the string does name, if any


def wrong_names(
    situation: Situation, entries: Sequence[Entry], repeated: Sequence[Entry] = ()
) -> Iterator[Finding]:
    site, checklist = situation.site, situation.checklist
    for wrong in _suspects(entries, checklist):
        if wrong.entry not in repeated and not _is_its_own_name(wrong, situation):
            doubt = f"is the name of {wrong.owner}" if wrong.owner else "looks like a misspelling"
            fact = f'{site.describe()} calls {NAMES} "{wrong.entry.text}", which {doubt}'
            found = finding("wrong-name", site, fact, [wrong.name], entry=wrong.entry)
            yield replace(found, needs_change=not wrong.owner)


def _is_its_own_name(wrong: Misnamed, situation: Situation) -> bool:
    """Some site gives it that string, and the seeming owner one that is nobody's name."""
    checklist = situation.checklist
    for other in situation.context.parsers_and_printers(checklist.enum) if wrong.owner else ():
        own, theirs = (
            {entry.text for entry in other.site.entries if entry.name == name and entry.text}
            for name in (wrong.name, wrong.owner)
        )
        forms = (form for name in checklist.by_name for form in spellings(name, checklist.affixes))
        if wrong.entry.text in own and theirs and set(map(squash, theirs)).isdisjoint(forms):
            return True
    return False


def _suspects(entries: Sequence[Entry], checklist: Checklist) -> Iterator[Misnamed]:
    named = [
        (checklist.by_name[entry.name].key, entry.name, entry)
        for entry in entries
        if entry.name in checklist.by_name and entry.text
    ]
    echoed = {key for key, _, entry in named if checklist.is_echoed(key, entry.text)}
    odd = [
        (key, name, entry)
        for key, name, entry in named
        if key not in echoed and key in checklist.required and not entry.shares_arm
        # AUTO or DEFAULT may well go by the name of what it resolves to.
        if not squash("".join(checklist.affixes.stem(name))).startswith(("auto", "default"))
    ]
    if not odd or not echoed or len(named) < _FEWEST_ENTRIES:
        return
    # Where many arms do other work, as in a code generator, the strings are another language's.
    working = (one.name and not (one.text or one.result or one.joins_default) for one in entries)
    if sum(map(bool, working)) > _WORKING_ARMS * len(named):
        return
    dropped = _usual_drop(named, checklist)
    expected = partial(_expected, dropped=dropped, checklist=checklist)
    owners = {expected(member.name): member for member in checklist.required.values()}
    # Strings with a prefix of their own belong to some other vocabulary.
    exact = sum(squash(entry.text or "") in owners for *_, entry in named)
    is_exact = 2 * exact >= len(echoed) >= _FEWEST_ENTRIES
    is_case_telling = len(set(map(str.lower, checklist.by_name))) < len(checklist.by_name)
    suspects = []
    for _, name, entry in odd:
        text = squash(entry.text or "")
        # An arm that uses another's name in several of its strings borrows that one's work.
        is_borrowed = not entry.result and sum(text in squash(each) for each in entry.hints) > 1
        is_borrowed |= entry.does_more and not all(each.does_more for *_, each in named)
        # Where case tells members apart, "e" is not the name of E.
        if is_case_telling and text in owners and not owners[text].name.endswith(entry.text or ""):
            continue
        if text in owners and not _is_a_variant(name, owners[text].name) and not is_borrowed:
            suspects.append(Misnamed(entry, name, owners[text].name))
        elif is_exact and text not in owners and _is_a_slip(text, expected(name)):
            suspects += [] if _is_a_caption(entry.text or "", name) else [Misnamed(entry, name, "")]
    # One change of spelling in several entries is a convention.
    slips = (each for each in suspects if not each.owner)
    changes = {each: _changes(squash(each.entry.text or ""), expected(each.name)) for each in slips}
    counts = Counter(changes.values())
    meant = [each for each, change in changes.items() if counts[change] > 1]
    suspects = [each for each in suspects if each not in meant]
    # Where other strings are free renderings, these may be too.
    is_swap = {each.name for each in suspects} == {each.owner for each in suspects}
    is_rare = 2 * len(suspects) <= len(echoed)
    if (is_swap or is_rare) and len(odd) - len(suspects) - len(meant) <= len(echoed) // 20:
        yield from suspects


def _usual_drop(named: list[tuple[Key, str, Entry]], checklist: Checklist) -> int:
    """How many letters of their names the site's strings mostly leave out."""
    used: Counter[int] = Counter()
    for _, name, entry in named:
        forms = spellings(name, checklist.affixes)
        if (text := squash(entry.text or "")) in forms:
            used[len(forms[0]) - len(text)] += 1
    return used.most_common(1)[0][0] if used else 0


def _expected(name: str, dropped: int, checklist: Checklist) -> str:
    whole = squash(name)
    stem = checklist.affixes.bare(name)
    return stem if len(whole) - len(stem) == dropped else whole[dropped:]


def _is_a_variant(name: str, owner: str) -> bool:
    """`ADD_SCALAR` may well print as "ADD"."""
    return set(words(owner)) <= set(words(name))


def _is_a_caption(text: str, name: str) -> bool:
    """`OPEN_FILE` may be shown as "Open a file", and `COPY_FILE` as "Copies file"."""
    extra = set(lower_words(text)) - set(lower_words(name))
    return " " in text.strip() and all(len(one) <= 2 or one.endswith(("s", "ed")) for one in extra)


def _americanised(word: str) -> str:
    for british, american in vocabulary.SPELLINGS:
        word = word.replace(british, american)
    return word


def _changes(text: str, expected: str) -> tuple[tuple[str, str], ...]:
    """Each stretch of `expected` that differs, with the letter before, and what `text` has."""
    opcodes = difflib.SequenceMatcher(None, expected, text).get_opcodes()
    return tuple(
        (expected[max(0, a - 1) : b], text[c:d]) for tag, a, b, c, d in opcodes if tag != "equal"
    )


def _is_a_slip(text: str, expected: str) -> bool:
    """A letter or two differ. Abbreviations, plurals and other digits are meant."""
    if len(expected) < 4 or re.sub(r"\D", "", text) != re.sub(r"\D", "", expected):
        return False
    if text.startswith(expected) or expected.startswith(text) or abs(len(text) - len(expected)) > 1:
        return False
    if _americanised(text) == _americanised(expected):
        return False
    blocks = difflib.SequenceMatcher(None, text, expected).get_matching_blocks()
    changed = max(len(text), len(expected)) - sum(block.size for block in blocks)
    is_shorter = len(text) < len(expected)
    return changed <= 1 + (len(expected) >= 10) and (len(expected) >= 6 or not is_shorter)


def _strings_of(situation: Situation) -> dict[Key, set[str]]:
    """In lower case, since many parsers ignore it."""
    return {key: set(map(str.lower, texts)) for key, texts in situation.strings.items()}


def _partners(situation: Situation) -> Iterator[Situation]:
    """The parsers of a printer, or the printers of a parser."""
    own = _strings_of(situation)
    if len(own) < _FEWEST_SHARED or situation.traits.direction not in ("from-member", "to-member"):
        return
    for other in situation.context.parsers_and_printers(situation.checklist.enum):
        theirs = _strings_of(other) if other.is_parser != situation.is_parser else {}
        shared = own.keys() & theirs.keys()
        agreeing = sum(not own[key].isdisjoint(theirs[key]) for key in shared)
        if agreeing >= max(_FEWEST_SHARED, MOST * len(shared)):
            yield other


def _own_parsers(printer: Situation) -> list[Situation]:
    """The parsers that no other printer fits better, since an enum may have several spellings."""
    if printer.is_parser or printer.traits.is_searched or printer.traits.is_incidental:
        return []
    return [
        parser
        for parser in _partners(printer)
        if _differences(printer, parser)
        == min(_differences(each, parser) for each in (printer, *_partners(parser)))
    ]


def _differences(printer: Situation, parser: Situation) -> int:
    written, read = _strings_of(printer), _strings_of(parser)
    return sum(written.get(key, set()).isdisjoint(texts) for key, texts in read.items())


def printed_gaps(parser: Situation) -> list[str]:
    """A parser's gaps that its printer writes, but for the first member, the starting value."""
    gaps, members = parser.tally.gaps, parser.checklist.enum.enumerators
    if not parser.is_parser or not 0 < len(gaps) <= FEW_GAPS or parser.tally.share < MOST:
        return []
    printed = {
        entry.name
        for printer in _partners(parser)
        for entry in printer.site.entries
        if entry.text and not entry.shares_arm and not is_placeholder(entry.text)
    }
    return [name for name in gaps if name in printed and name != members[0].name]


def unreadable_names(printer: Situation) -> Iterator[Finding]:
    parsers = _own_parsers(printer)
    if not parsers:
        return
    site, checklist = printer.site, printer.checklist
    # An entry that was understood only in part may take any of its strings.
    entries = [entry for each in parsers for entry in each.site.entries]
    accepted = {text.lower() for each in entries for text in (each.text, *each.hints) if text}
    unclear = {name for each in parsers for name in each.site.mentioned}
    read_as = {one.name: one for each in parsers for one in reversed(each.site.entries) if one.text}
    for entry in site.entries:
        if not entry.name or not entry.text or entry.shares_arm or entry.name in unclear:
            continue
        other, text = read_as.get(entry.name), entry.text.strip(" '\\\"").lower()
        if not other or checklist.key(entry.name) not in checklist.required:
            continue
        is_prefix_test = text.startswith((other.text or "").lower())
        if text not in accepted and not is_prefix_test and not is_placeholder(text):
            parser = next(each.site for each in parsers if other in each.site.entries)
            fact = f'{site.describe()} writes {NAMES} as "{entry.text}", which cannot be read back'
            expected = Related(other.location, f'{parser.describe()} expects "{other.text}"')
            found = finding("wrong-name", site, fact, [entry.name], entry=entry, related=[expected])
            yield replace(found, needs_change=True)

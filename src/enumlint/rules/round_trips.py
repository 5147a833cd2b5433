"""A printer and a parser of one enum that agree on most names must agree on all."""

from collections.abc import Iterator

from msgspec.structs import replace

from enumlint.model.enums import Key
from enumlint.model.findings import NAMES, Finding, Related
from enumlint.model.vocabulary import is_placeholder
from enumlint.rules.classes import FEW_GAPS, MOST
from enumlint.rules.findings import finding
from enumlint.rules.situation import Situation

_FEWEST_SHARED = 3  # names, for a printer and a parser to be a pair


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

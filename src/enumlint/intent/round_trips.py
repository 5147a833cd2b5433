"""A printer and a parser of one enum that agree on most names are a pair."""

from collections.abc import Collection

from enumlint.intent import thresholds
from enumlint.intent.choice import is_incidental
from enumlint.intent.situation import Situation
from enumlint.intent.vocabulary import is_placeholder
from enumlint.model.enums import Key
from enumlint.model.sites import Binding, MemberList, Table

Strings = dict[Key, set[str]]  # in lower case, since many parsers ignore it


def strings_of(situation: Situation) -> Strings:
    return {
        key: {text.lower() for text in texts if text}
        for key, texts in situation.texts.items()
        if any(texts)
    }


def partners(situation: Situation) -> list[Situation]:
    """The parsers of a printer, or the printers of a parser."""
    site, own = situation.site, strings_of(situation)
    if len(own) < thresholds.ROUND_TRIP_FEWEST or isinstance(site, Binding | MemberList):
        return []
    others = situation.context.parsers_and_printers(situation.checklist.enum)
    return [
        other
        for other in others
        if other.is_parser != situation.is_parser and _agree(own, strings_of(other))
    ]


def own_parsers(printer: Situation) -> list[Situation]:
    """The parsers that no other printer fits better, since an enum may have several spellings."""
    site = printer.site
    is_read_both_ways = isinstance(site, Table) and not site.is_map
    if printer.is_parser or is_read_both_ways or is_incidental(printer):
        return []
    return [
        parser
        for parser in partners(printer)
        if _differences(printer, parser)
        == min(_differences(each, parser) for each in (printer, *partners(parser)))
    ]


def _differences(printer: Situation, parser: Situation) -> int:
    written, read = strings_of(printer), strings_of(parser)
    return sum(written.get(key, set()).isdisjoint(texts) for key, texts in read.items())


def _agree(one: Strings, other: Strings) -> bool:
    shared = one.keys() & other.keys()
    agreeing = sum(not one[key].isdisjoint(other[key]) for key in shared)
    return agreeing >= max(thresholds.ROUND_TRIP_FEWEST, thresholds.ROUND_TRIP * len(shared))


def is_printed(situation: Situation) -> Collection[str]:
    """A parser's gaps that its printer writes, but for the first member, the starting value."""
    gaps, members = situation.tally.gaps, situation.checklist.enum.enumerators
    if not situation.is_parser or not 0 < len(gaps) <= thresholds.FEW_GAPS:
        return ()
    if situation.tally.share < thresholds.ROUND_TRIP:
        return ()
    printed = {
        entry.name
        for printer in partners(situation)
        for entry in printer.site.entries
        if entry.text and not entry.shares_arm and not is_placeholder(entry.text)
    }
    return [name for name in gaps if name in printed and name != members[0].name]

"""Evidence that a site leaves members out by choice."""

from collections.abc import Collection
from itertools import pairwise

from enumlint.intent import thresholds, vocabulary
from enumlint.intent.converters import is_converter
from enumlint.intent.defaults import is_kept_whole
from enumlint.intent.situation import Situation
from enumlint.model.enums import ANONYMOUS
from enumlint.model.names import Affixes, squash, words
from enumlint.model.sites import NULL_SLOT, Array, Binding, Branching, Chain, Table


def is_selection(situation: Situation) -> bool:
    site, slots = situation.site, situation.tally.named_slots
    if isinstance(site, Array) and site.tie == "names":
        in_order = sum(one < other for one, other in pairwise(slots))
        texts = [
            entry.text
            for entry in site.entries
            if entry.text and not vocabulary.is_placeholder(entry.text)
            if not vocabulary.RETIRED.fullmatch(squash(entry.text))
        ]
        has_repeats = len(set(texts)) < thresholds.NAME_ARRAY_DISTINCT * len(texts)
        return has_repeats or in_order < thresholds.NAME_ARRAY_IN_ORDER * (len(slots) - 1)
    # With no fallback, a chain plainly expects other values.
    return site.is_selection() or (isinstance(site, Chain) and site.fallback.kind == "absent")


def is_one_family(situation: Situation) -> bool:
    tally = situation.tally
    if isinstance(situation.site, Array | Binding) or not situation.checklist.enum.name.endswith(
        ANONYMOUS
    ):
        return False
    prefix = Affixes.shared_by(tally.handled).prefix
    return bool(prefix) and all(words(gap)[: len(prefix)] != prefix for gap in tally.gaps)


def stands_for_no_choice(situation: Situation) -> Collection[str]:
    """Its gaps, if each is a member such as DEFAULT, or OK among texts for errors."""
    gaps = situation.tally.gaps
    return gaps if all(_is_no_choice(situation, gap) for gap in gaps) else ()


def _is_no_choice(situation: Situation, name: str) -> bool:
    site, stem, members = situation.site, situation.stem(name), situation.checklist.enum.enumerators
    if not stem:
        return False
    if isinstance(site, Array):
        # The null that ends a searched list takes the last member's slot.
        is_terminated = site.tie == "names" and site.entries[-1].result == NULL_SLOT
        return is_terminated and name == members[-1].name and stem[-1] in vocabulary.CATCH_ALLS
    if isinstance(site, Binding) or (isinstance(site, Table) and site.is_serialiser):
        return False
    is_first = name == members[0].name
    is_success = (
        "".join(stem) in vocabulary.SUCCESSES
        and not situation.has_names
        and is_converter(situation)
    )
    return stem[-1] in vocabulary.NO_CHOICE or (
        is_first and (is_success or (situation.is_parser and stem[0] == "no"))
    )


def is_incidental(situation: Situation) -> bool:
    """It is a small part of its function, so only some values may reach it."""
    site = situation.site
    return (
        isinstance(site, Branching)
        and site.share_of_function < thresholds.DEDICATED_FUNCTION
        and not is_kept_whole(situation)
    )


def parses_a_vocabulary(situation: Situation) -> bool:
    """Input has words for some members only, as a lexer's keywords are some of its tokens."""
    site = situation.site
    is_within_other_work = isinstance(site, Chain) and site.is_inline and is_incidental(situation)
    return situation.is_parser and (
        len(situation.tally.gaps) > thresholds.FEW_GAPS or is_within_other_work
    )

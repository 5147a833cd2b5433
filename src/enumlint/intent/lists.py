"""Evidence about sets and registries."""

import re

from enumlint.intent import thresholds, vocabulary
from enumlint.intent.situation import Situation
from enumlint.intent.vocabulary import lowered
from enumlint.model.names import unqualified, words
from enumlint.model.sites import Calls, Exports, MemberList


def is_an_export(situation: Situation) -> bool:
    return isinstance(situation.site, Exports) and situation.tally.share >= thresholds.EXPORTED


def calls_itself_all(situation: Situation) -> bool:
    """Its name claims every member, as `kAllInks` does and `kAllDarkInks` does not."""
    site = situation.site
    if not isinstance(site, MemberList) or situation.tally.share < thresholds.CALLED_ALL:
        return False
    name = site.scope if isinstance(site, Calls) else site.name
    parts = lowered(words(unqualified(name)))
    if "all" not in parts:
        return False
    own = lowered((*words(situation.checklist.enum.name), *situation.checklist.affixes.prefix))
    before, after = parts[: parts.index("all")], parts[parts.index("all") + 1 :]
    others = after if isinstance(site, Calls) else (*before, *after)
    return all(
        word in vocabulary.MEMBER_NOUNS
        or word in ("g", "s", "get")
        or any(_is_a_form_of(word, each) for each in own)
        for word in others
    )


def _is_a_form_of(word: str, noun: str) -> bool:
    """Its plural or its abbreviation: `ops` for `Opcode`, `policies` for `Policy`."""
    return noun.startswith(re.sub(r"(?:i?e)?s$", "", word) or word)

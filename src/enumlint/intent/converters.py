"""Evidence about sites that give each member a constant of its own."""

from collections.abc import Collection

from enumlint.intent import thresholds
from enumlint.intent.situation import Situation
from enumlint.intent.vocabulary import lowered
from enumlint.model.names import Affixes, unqualified
from enumlint.model.sites import Array, Chain, MemberList, Switch, Table


def is_converter(situation: Situation) -> bool:
    needed = share_of_a_converter(situation)
    return needed is not None and situation.tally.share >= needed


def share_of_a_converter(situation: Situation) -> float | None:
    """The share of the members that it needs; None if it gives them no constants of their own."""
    site, results = situation.site, situation.results
    match site:
        case (
            Array()
            | MemberList()
            | Chain(is_parser=True)
            | Table(is_parser=True)
            | Table(is_nested=True)
        ):
            return None
    if situation.has_names:
        return None
    constants = [result for result in results if result]
    strings = {constant for constant in constants if constant.startswith('"')}
    if len(strings) == len(results) >= thresholds.CONVERTER_FEWEST_STRINGS:
        if isinstance(site, Switch) or (isinstance(site, Table) and site.is_designated):
            return thresholds.STRING_CONVERTER_SWITCH
        return thresholds.STRING_CONVERTER_TABLE
    has_own_constants = (
        len(constants) >= thresholds.CONVERTER_FEWEST_CONSTANTS
        and len(constants) >= thresholds.CONVERTER_CONSTANT_ARMS * len(results)
        and len(set(constants)) >= thresholds.CONVERTER_DISTINCT_CONSTANTS * len(constants)
    )
    return thresholds.CONSTANT_CONVERTER if isinstance(site, Switch) and has_own_constants else None


def is_spelled_out(situation: Situation) -> bool:
    tally, results = situation.tally, situation.results
    redundant = [
        each for each in situation.site.entries if each.joins_default and each.name in tally.handled
    ]
    yields_constants = 2 * sum(map(bool, results)) >= len(results)
    return (
        situation.fallback.kind == "refuses"
        and len(redundant) >= thresholds.FEWEST_REDUNDANT_LABELS
        and yields_constants
        and tally.share >= thresholds.NEARLY_WHOLE
    )


def yields_literals(situation: Situation) -> bool:
    """It converts to strings or numbers, which unlike another enum's members never run out."""
    results = [result for result in situation.results if result]
    literals = [
        result for result in results if result[0] in '"-0123456789' or result.startswith("sizeof")
    ]
    return is_converter(situation) and 2 * len(literals) > len(results)


def has_counterpart(situation: Situation) -> Collection[str]:
    return {name for name, exists in _counterparts(situation).items() if exists}


def lacks_counterpart(situation: Situation) -> Collection[str]:
    return {name for name, exists in _counterparts(situation).items() if not exists}


def pairs_namesakes(situation: Situation) -> bool:
    """It converts to like-named members of another enum, which is likely to have the rest too."""
    if not isinstance(situation.site, Switch) or not is_converter(situation):
        return False
    pairs = _pairs(situation.site)
    affixes = Affixes.shared_by(result for _, result in pairs)
    alike = sum("".join(situation.stem(name)) == _stem(result, affixes) for name, result in pairs)
    return bool(pairs) and alike >= thresholds.CONVERTER_NAMESAKES * len(pairs)


def _pairs(site: Switch) -> list[tuple[str, str]]:
    return [
        (each.name, unqualified(each.result))
        for each in site.entries
        if each.name and each.result and not each.text
    ]


def _stem(name: str, affixes: Affixes) -> str:
    return "".join(lowered(affixes.stem(name)))


def _counterparts(situation: Situation) -> dict[str, bool]:
    """For each gap, whether the target has its namesake."""
    site = situation.site
    if not isinstance(site, Switch) or not site.target or not pairs_namesakes(situation):
        return {}
    affixes = Affixes.shared_by(result for _, result in _pairs(site))
    stems = {_stem(each.name, affixes) for each in site.target.enumerators}
    return {gap: "".join(situation.stem(gap)) in stems for gap in situation.tally.gaps}


def has_placeholder(situation: Situation) -> bool:
    """A converter that does not refuse a gap gives a wrong answer for it."""
    return is_converter(situation) and situation.fallback.kind in ("placeholder", "absent")


def refuses_the_rest(situation: Situation) -> bool:
    """It says that they are not supported, or it is a converter that turns several away."""
    fallback, results = situation.fallback, situation.results
    if "support" in fallback.code.lower():
        return True
    yields_strings = any(result and result.startswith('"') for result in results)
    is_slip = yields_strings and len(situation.tally.gaps) == 1
    return fallback.kind == "refuses" and yields_literals(situation) and not is_slip

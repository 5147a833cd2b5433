"""Makes one verdict of those that a site got in several configurations."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain, starmap
from operator import attrgetter

from msgspec.structs import replace

from enumlint.model.enums import Enum, Enumerator, Key
from enumlint.model.findings import Finding, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import AS_GIVEN, Location, Variant
from enumlint.model.sites import Site
from enumlint.rules.findings import with_names, without_gaps
from enumlint.rules.judge import COMPLETE
from enumlint.syntax.preprocessor import all_of


def merged(verdicts: list[Verdict], is_strict: bool) -> tuple[list[Verdict], list[Location]]:
    """Also gives the sites that some configuration could not check, though another could."""
    groups: dict[tuple[object, ...], list[Verdict]] = defaultdict(list)
    seen = Counter[tuple[object, ...]]()
    for verdict in verdicts:
        site = verdict.site
        key = site.location, type(site), site.name, site.enum and site.enum.name
        seen[key, site.variant] += 1  # a macro may make several sites at one place
        groups[*key, seen[key, site.variant]].append(verdict)
    sites = (each.site for each in verdicts if each.status != "unchecked")
    checked = grouped(((site.location, type(site)), site.variant) for site in sites)
    result, partly = [], []
    for group in groups.values():
        others = checked[group[0].site.location, type(group[0].site)]
        lost = [each for each in group if others and each.site.variant not in others]
        partly += [each.site.location for each in lost if each.site.variant != AS_GIVEN]
        if rest := [each for each in group if each not in lost]:
            result.append(_one_of(rest if is_strict else _without_choices(rest)))
    return result, partly


def _without_choices(group: list[Verdict]) -> list[Verdict]:
    """An entry that some configurations have is a choice, though a macro may hide its #if."""
    site = group[0].site
    if len(group) == 1 or site.traits().is_positional:
        return group
    chosen = {name for each in group for name in each.site.names}
    return [replace(each, findings=without_gaps(each, chosen)) for each in group]


def _one_of(group: list[Verdict]) -> Verdict:
    if len(group) == 1:
        return group[0]
    group = sorted(group, key=lambda each: each.site.variant != AS_GIVEN)
    first = group[0]
    inactive = _union(each.site.inactive_names for each in group)
    site = replace(first.site, enum=_whole_enum(group), inactive_names=inactive)
    by_fault = grouped(((one.rule, one.location), one) for each in group for one in each.findings)
    findings = tuple(_one_finding(each, site, group) for each in by_fault.values())
    reported = {name for finding in findings for name in finding.enumerators}
    lacked = set(_union(each.gaps for each in group))
    lost = reported & lacked
    handled = [name for name in _union(each.handled for each in group) if name not in lost]
    gaps = _in_order(site, lacked.difference(handled))
    telling = max(group, key=lambda each: (bool(each.findings), bool(set(each.gaps) & set(gaps))))
    is_complete = telling.status == "partial" and telling.gaps and not gaps and not findings
    known = {*first.gaps, *first.reported}
    return replace(
        telling,
        site=site,
        status="complete" if is_complete else telling.status,
        reason=COMPLETE if is_complete else telling.reason,
        gaps=gaps,
        handled=tuple(handled),
        findings=findings,
        strict_gaps=_union(each.strict_gaps for each in group),
        passed_over=_union(each.passed_over for each in group),
        found_elsewhere=tuple(sorted({*gaps, *reported} - known)),
    )


def _union(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


def _in_order(site: Site, names: Collection[str]) -> tuple[str, ...]:
    members = site.enum.members if site.enum else ()
    return _union([filter(set(names).__contains__, members), sorted(names)])


def _whole_enum(group: list[Verdict]) -> Enum | None:
    """For listing alone. A member that some configuration lacks gets a condition."""
    enums = {each.site.enum: each.site.variant for each in reversed(group) if each.site.enum}
    if len(enums) <= 1:
        return group[0].site.enum
    members: dict[str, Enumerator] = {}
    firsts: dict[tuple[Enum, Key], str] = {}

    @cache
    def condition(having: tuple[Variant, ...]) -> tuple[str, ...]:
        lacking = [variant for variant in enums.values() if variant not in having]
        return (_set_apart(having, lacking),) if lacking else ()

    for enum in reversed(enums):
        for member in enum.enumerators:
            # Values shift between configurations, so aliases are known by a name instead.
            base = firsts.setdefault((enum, member.key), member.name)
            if member.name not in members:
                having = (variant for each, variant in enums.items() if member.name in each.values)
                conditions = member.conditions or condition(tuple(having))
                members[member.name] = replace(member, conditions=conditions, base=base, offset=0)
    ordered = sorted(members.values(), key=attrgetter("location"))
    is_one_file = len({each.location.path for each in ordered}) == 1
    first = next(reversed(enums))
    return replace(first, enumerators=tuple(ordered if is_one_file else members.values()))


def _one_finding(findings: list[Finding], site: Site, group: list[Verdict]) -> Finding:
    lead = max(findings, key=lambda each: len(each.enumerators))
    names = _union(each.enumerators for each in findings)
    circumstances = []
    for name in names or [""]:
        naming = (each for each in findings if name in (each.enumerators or [""]))
        faulty = [each.site.variant for each in naming if each.site]
        sound = [each.site.variant for each in group if each.site.variant not in faulty]
        is_only_evidence = any(name in each.gaps for each in group if each.site.variant in sound)
        if sound and not (is_only_evidence and AS_GIVEN in faulty):
            circumstances.append((name, _set_apart(faulty, sound)))
    if len(names) > len(lead.enumerators):
        lead = with_names(lead, _in_order(site, names))
    severity = "error" if any(each.severity == "error" for each in findings) else lead.severity
    return replace(lead, site=site, severity=severity, circumstances=tuple(circumstances))


def _set_apart(these: Sequence[Variant], others: list[Variant]) -> str:
    """In words, where no single #if line says it."""
    own = set(these[0].settings).intersection(*(each.settings for each in these))
    theirs = {setting for each in others for setting in each.settings}
    if telling := (own - theirs):
        shown = [each for each in telling if each[1] is not None] or telling
        return all_of(_worded(macro, value) for macro, value in sorted(shown))
    if these[0].command not in {each.command for each in others}:
        return f"entry {these[0].command + 1} for its file in the compile database is used"
    shown = [each for each in theirs - own if each[1] is not None] or theirs - own
    opposites = ((macro, 1 if value is None else None) for macro, value in sorted(shown, key=str))
    return all_of(starmap(_worded, opposites))


def _worded(macro: str, value: int | None) -> str:
    if value is None:
        return f"{macro} is not defined"
    return f"{macro} is defined" if value == 1 and "(" not in macro else f"{macro} is {value}"

"""Binds `// enumlint:` comments to their sites, applies them, and finds those that do nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from enumlint.model.facts import Directive, Facts
from enumlint.model.findings import Finding, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.names import Affixes, echoes, listed
from enumlint.model.sites import Site
from enumlint.rules.catalogue import REMEDIES
from enumlint.rules.findings import excusing, keeping

_UNUSED = "unused-suppression"


class Directives:
    def __init__(self, facts: Mapping[str, Facts], sites: Sequence[Site]) -> None:
        self._directives = {path: one.directives for path, one in facts.items() if one.directives}
        self._bound: dict[Location, list[Directive]] = defaultdict(list)
        self._used: dict[tuple[str, Directive], set[str]] = {}
        by_path = grouped((one.path, one) for one in sorted(sites, key=lambda site: site.location))
        for path, directives in self._directives.items():
            copies = {site.location.line for site in by_path[path] if site.kind == "copy"}
            for directive in directives:
                if directive.action in ("ignore", "complete") and not directive.problem:
                    for place in _places_of(directive, by_path[path]):
                        self._bound[place].append(directive)
                elif directive.action == "copy-of" and directive.target_line in copies:
                    self._mark_used(path, directive, directive.names)

    def _mark_used(self, path: str, directive: Directive, names: Iterable[str] = ()) -> None:
        self._used.setdefault((path, directive), set()).update(names)

    def declares_complete(self, site: Site) -> bool:
        for directive in self._bound.get(site.location, ()):
            if directive.action == "complete":
                self._mark_used(site.path, directive)
                return True
        return False

    def apply(self, verdict: Verdict) -> Verdict:
        path = verdict.site.path
        for directive in self._directives.get(path, ()):
            if directive.action != "ignore" or directive.problem:
                continue
            if directive in self._bound.get(verdict.site.location, ()):
                verdict = self._ignore_on_site(verdict, directive)
            else:
                verdict = self._ignore_on_entry(verdict, directive)
        return verdict

    def _ignore_on_site(self, verdict: Verdict, directive: Directive) -> Verdict:
        # A gap that is passed over still counts: --strict, --since or other flags may report it.
        names = {*verdict.strict_gaps, *verdict.passed_over, *verdict.reported}
        names.update(verdict.site.enum.inactive_names if verdict.site.enum else ())
        if verdict.status == "unchecked":
            names |= set(directive.names)
        if names or verdict.findings or verdict.status != "complete":
            self._mark_used(verdict.site.path, directive, names)
        if not directive.names:
            reason = f"ignored: a directive on line {directive.line} says so"
            return replace(keeping(verdict, (), _named(directive)), reason=reason, is_ignored=True)
        verdict = excusing(verdict, directive.names, _named(directive))
        return replace(verdict, excused=verdict.excused + directive.names)

    def _ignore_on_entry(self, verdict: Verdict, directive: Directive) -> Verdict:
        """A wrong name or a duplicate may also be excused on its own line."""
        excused = [
            finding
            for finding in verdict.findings
            if finding.location != verdict.site.location
            and finding.location.line == directive.target_line
            and set(finding.enumerators) <= set(directive.names or finding.enumerators)
        ]
        # Whether an odd entry is reported depends on the others, so its directive always counts.
        for name in _odd_entries_on(directive.target_line, verdict.site):
            self._mark_used(verdict.site.path, directive, [name])
        for finding in excused:
            self._mark_used(finding.location.path, directive, finding.enumerators)
        kept = (each for each in verdict.findings if each not in excused)
        return keeping(verdict, kept, _named(directive))

    def unused(self) -> Iterator[Finding]:
        for path, directives in self._directives.items():
            for directive in directives:
                fault, idle = _fault(directive, self._used.get((path, directive)))
                if fault:
                    place = Location(path, directive.line, directive.column)
                    remedy = "" if directive.problem else REMEDIES[_UNUSED]
                    fact = f"this directive {fault}"
                    yield Finding(_UNUSED, "warning", place, fact, remedy, None, idle)


def _fault(directive: Directive, used: set[str] | None) -> tuple[str, tuple[str, ...]]:
    """What is wrong with it, if anything, and its names that do nothing."""
    idle = tuple(name for name in directive.names if name not in (used or ()))
    # An `ignore` on an enum or a constant has accepted a change, which may be long past.
    is_acceptance = directive.action == "ignore" and directive.is_on_a_definition
    needs_no_site = is_acceptance or directive.action in ("sentinel", "stable")
    if directive.problem:
        return f"is malformed: {directive.problem}", idle
    if needs_no_site if used is None else not idle:
        return "", ()
    if directive.action == "copy-of":
        return "is not on an enum or a run of constants, or just above one", ()
    if directive.action == "complete":
        return "is not on a site's first line, or just above it", ()
    return f"suppresses nothing for {listed(idle)}" if idle else "suppresses nothing", idle


def _named(directive: Directive) -> str:
    return f"the directive on line {directive.line}"


def _places_of(directive: Directive, sites: list[Site]) -> set[Location]:
    """The first site that starts on its line, or else one whose head runs over it.

    Names also reach the later sites on that line, which could otherwise not be silenced.
    """
    line = directive.target_line
    starting = [site for site in sites if site.location.line == line]
    spanning = [site for site in sites if site.end and site.location.line < line <= site.end[0]]
    chosen = (starting if directive.names else starting[:1]) or spanning[:1]
    return {site.location for site in chosen}


def _odd_entries_on(line: int, site: Site) -> Iterator[str]:
    """Those that repeat a member, or whose string is not letter for letter its name."""
    members, affixes = (site.enum.members, site.enum.affixes) if site.enum else ({}, Affixes())
    for entry in site.entries:
        if entry.location.line != line:
            continue
        is_repeated = entry.name and sum(each.name == entry.name for each in site.entries) > 1
        names = [entry.name] if entry.name else list(members)
        is_spelled = any(echoes(entry.text or "", name, affixes) for name in names)
        if is_repeated or (entry.text and not (is_spelled and entry.text.isascii())):
            yield from names


def ignore_request(findings: Sequence[Finding]) -> str:
    """The directive that silences them: by name if it can, so that a new gap is still reported."""
    names = dict.fromkeys(name for finding in findings for name in finding.enumerators)
    are_words = all(re.fullmatch(r"\w+", name) for name in names)
    has_names = are_words and all(finding.enumerators for finding in findings)
    return f"ignore({', '.join(names)})" if has_names else "ignore"

"""Binds `// enumlint:` comments to their sites, applies them, and finds those that do nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from enumlint.facts import Facts
from enumlint.model import Finding, Location, Site, Verdict
from enumlint.naming import listed
from enumlint.project.graph import Project
from enumlint.project.tree import STUB_SUFFIX
from enumlint.rules import intent
from enumlint.rules.findings import narrowed
from enumlint.rules.intent import Intent
from enumlint.scan.markers import Marker, read_stub_markers
from enumlint.scan.text import decode


class Directives:
    def __init__(self, project: Project, facts: Mapping[str, Facts]) -> None:
        self._markers = {
            path: markers
            for path, each in facts.items()
            if not each.failure and (markers := _live_markers(project, path, each))
        }
        self._bound: dict[Location, list[Marker]] = defaultdict(list)
        self._used: dict[tuple[str, Marker], set[str]] = {}

    def bind(self, sites: Sequence[Site]) -> None:
        """A directive goes to the first site on its line."""
        places = sorted(
            (site.location, site.head_end_line)
            for site in sites
            if site.location.path in self._markers
        )
        for path, markers in self._markers.items():
            for marker in markers:
                line = marker.target_line
                here = [place for place, end in places if place.path == path and place.line == line]
                here += [p for p, end in places if p.path == path and p.line < line <= end]
                if here and marker.action in ("ignore", "complete") and not marker.problem:
                    self._bound[here[0]].append(marker)

    def demand(self, site: Site) -> Intent | None:
        for marker in self._bound.get(site.location, ()):
            if marker.action == "complete":
                self._used[site.location.path, marker] = set()
                return intent.DECLARED
        return None

    def apply(self, verdict: Verdict) -> Verdict:
        path = verdict.site.location.path
        for marker in self._markers.get(path, ()):
            if marker.action != "ignore" or marker.problem:
                continue
            if marker in self._bound.get(verdict.site.location, ()):
                verdict = self._ignore_on_site(verdict, marker)
            else:
                verdict = self._ignore_on_entry(verdict, marker)
        return verdict

    def _ignore_on_site(self, verdict: Verdict, marker: Marker) -> Verdict:
        # A gap that is passed over today still counts: --strict and --since would report it.
        names = {*verdict.absent, *(name for f in verdict.findings for name in f.enumerators)}
        if verdict.status == "unchecked":
            names |= set(marker.names)
        if names or verdict.findings or verdict.status != "complete":
            self._used.setdefault((verdict.site.location.path, marker), set()).update(names)
        if not marker.names:
            reason = f"ignored: a directive on line {marker.line} says so"
            return replace(verdict, findings=(), reason=reason, is_ignored=True)
        kept = (narrowed(finding, marker.names) for finding in verdict.findings)
        return replace(
            verdict, findings=tuple(filter(None, kept)), excused=verdict.excused + marker.names
        )

    def _ignore_on_entry(self, verdict: Verdict, marker: Marker) -> Verdict:
        """A wrong name or a duplicate may also be excused on its own line."""
        excused = [
            finding
            for finding in verdict.findings
            if finding.location != verdict.site.location
            and finding.location.line == marker.target_line
            and set(finding.enumerators) <= set(marker.names or finding.enumerators)
        ]
        for finding in excused:
            self._used.setdefault((finding.location.path, marker), set()).update(
                finding.enumerators
            )
        return replace(verdict, findings=tuple(f for f in verdict.findings if f not in excused))

    def unused(self) -> Iterator[Finding]:
        for path, markers in self._markers.items():
            for marker in markers:
                used = self._used.get((path, marker))
                idle = tuple(name for name in marker.names if name not in (used or ()))
                if marker.problem:
                    fault = f"is malformed: {marker.problem}"
                elif marker.action == "sentinel" or (used is not None and not idle):
                    continue
                elif marker.action == "complete":
                    fault = "is not on a site's first line, or just above it"
                else:
                    fault = (
                        f"suppresses nothing for {listed(idle)}" if idle else "suppresses nothing"
                    )
                place = Location(path, marker.line, marker.column)
                yield Finding(
                    "unused-suppression", "warning", place, f"this directive {fault}", None, idle
                )


def _live_markers(project: Project, path: str, facts: Facts) -> list[Marker]:
    if path.endswith(STUB_SUFFIX):
        return list(read_stub_markers(decode(project.tree.read(path))))
    markers = project.summary(path).markers
    return [each for each in markers if each.problem or each.line not in facts.dormant_markers]

"""What a switch is about, and which members can reach it."""

import re
from collections.abc import Iterable
from operator import contains

from msgspec import field
from msgspec.structs import asdict, replace

from enumlint.model.enums import ANONYMOUS, Enum
from enumlint.model.names import ANY_ECHO, Affixes, squash, unqualified
from enumlint.model.sites import Site, SubjectType, Switch
from enumlint.reading.listing import Candidate
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.surroundings import Surroundings
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import without_template_arguments

_LOOKS_INTEGER = re.compile(r"(?i)int|\d|_t$|word|byte|long|short|char|size|auto|unsigned")
_BEFORE_BASES = re.compile(r"(?<!:):(?!:)")
_ENDS_AT_ONCE = re.compile(r"\}\s*;")
_NAME = re.compile(r"[\w:]+")


class SwitchListing(KeyedListing, kw_only=True):
    has_default: bool = False
    condition: range
    siblings: list["SwitchListing"] = field(default_factory=list)  # on the same subject

    has_constant_keys: bool = True

    def unknown_keys(self, answered: Answered) -> list[str]:
        unknown = super().unknown_keys(answered)
        if any(_NAME.fullmatch(row.key) and row.key in unknown for row in self.rows):
            return unknown
        return [key for key in unknown if "::" in key]  # the rest is arithmetic: `case -EBUSY:`

    def may_be_about_an_enum(self, unknown: list[str], subject: Answer) -> bool:
        if self.rows:
            return self.is_mostly(unknown)
        return bool(self.unknown_macro) and not subject.is_known

    def may_be_reported(self) -> bool:
        affixes = Affixes.shared_by(row.word for row in self.rows)
        stems = (squash("".join(affixes.stem(row.word))) for row in self.rows)
        alike = sum(map(contains, (squash(row.result or "") for row in self.rows), stems))
        may_convert = alike >= max(2, ANY_ECHO * len(self.rows))
        return super().may_be_reported() or may_convert or not self.has_default

    def is_likely_a_site(self, unit: Unit) -> bool:
        has_scoped_labels = bool(self.rows) and all("::" in row.key for row in self.rows)
        has_only_macros = not self.rows and self.unknown_macro in unit.macros
        is_bare = has_scoped_labels and not self.has_default
        return super().is_likely_a_site(unit) or has_only_macros or is_bare

    def look_around(self, around: Surroundings) -> None:
        if not self.unknown_macro:
            around.note_mentions(self.unread)
        arms = (row.extent for row in self.rows if not row.joins_default)
        around.note_tests(around.outside(arms), self.condition)
        around.note_helpers(self.condition)
        if self.fallback:
            around.note_delegate(self.fallback.extent, self.condition)
        for other in self.siblings:
            if other is not self:
                around.kept_out.update(around.members.keys() & self._left_to(other, around))

    def _left_to(self, other: "SwitchListing", around: Surroundings) -> Iterable[str]:
        """The members that another switch on the same subject keeps from this one."""
        labels = [row.word for row in other.rows]
        if self.first in other.extent:
            if other.fallback and self.first in other.fallback.extent:
                return [row.word for row in other.rows if not row.joins_default]
            return around.members.keys() - other._labels_that_reach(self.first)
        if other.first in self.extent:
            return labels if self.fallback and other.first in self.fallback.extent else []
        if other.first < self.first:
            return [row.word for row in other.rows if row.jump not in ("", "break")]
        all_leave = all(row.jump not in ("", "break") for row in self.rows)
        return labels if all_leave and not (self.fallback and self.fallback.result) else []

    def _labels_that_reach(self, index: int) -> set[str]:
        above = [row for row in self.rows if row.extent.start < index]
        if not above or any(row.last_key for row in above):
            return {row.word for row in above}
        group = [above.pop()]
        while above and (not above[-1].jump or above[-1].is_bare_label):
            group.append(above.pop())
        return {row.word for row in group}

    def ask(self, candidate: Candidate) -> None:
        further = filter(None, [self._doubtful_type(candidate), self._result_name()])
        candidate.ask([*self.expressions(), *further])

    def _result_name(self) -> str:
        """A name that stands for what most of its arms yield."""
        results = (row.result for row in self.rows if row.result)
        names = [each for each in results if _NAME.fullmatch(each) and not each[0].isdigit()]
        return names[len(names) // 2] if 2 * len(names) > len(self.rows) > 2 else ""

    def _doubtful_type(self, candidate: Candidate) -> str:
        """The subject's type, if a base class that is absent may hold it and its bare labels."""
        stream, variable = candidate.stream, candidate.stream.text[self.condition.start]
        owner = unqualified(candidate.declaration.owner or self.name.rpartition("::")[0])
        if not owner or len(self.condition) != 1 or any("::" in row.key for row in self.rows):
            return ""
        declared = stream.find(variable)[0]
        type_name = stream.text[declared - 1]
        is_bare = type_name.isidentifier() and stream.text[declared - 2] != "::"
        if not is_bare or _LOOKS_INTEGER.search(type_name):
            return ""
        return f"*({type_name}*)0" if _has_absent_base(candidate.unit, owner) else ""

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Switch:
        doubtful = self._doubtful_type(candidate)
        if doubtful and candidate.unit.absent_headers and not candidate.answer(doubtful).is_known:
            type_name = doubtful[2:-3]  # any enum that was found only has namesakes of the labels
            site = replace(site, enum=None, problem=candidate.undeclared(type_name, [type_name]))
        result = candidate.answer(self._result_name()) if self._result_name() else Answer()
        return Switch(
            **asdict(site),
            fallback=self.resolved_fallback(candidate, site, answered),
            share_of_function=candidate.share_of_function(),
            has_default=self.has_default,
            target=result.enum if result.enumerator else None,
            subject=self._subject_type(candidate, site.enum, answered.get(self.subject, Answer())),
        )

    def _subject_type(
        self, candidate: Candidate, enum: Enum | None, subject: Answer
    ) -> SubjectType:
        if subject.enum or subject.is_class:
            return "enum"
        if not (enum and enum.is_scoped and self.rows):
            is_a_number = subject.is_known or (enum and _is_no_type(candidate.unit, enum))
            return "other" if is_a_number else "unknown"
        stream = candidate.stream
        # Scoped enumerators that stand uncast as labels compile only against their own enum,
        # whatever type clang made up for a subject that it lost.
        is_uncast = stream.text[stream.after_name(self.rows[0].extent.start + 1)] == ":"
        return "enum" if is_uncast else "other"


def _is_no_type(unit: Unit, enum: Enum) -> bool:
    """After `enum { A, B };`, no variable can have that type."""
    if not enum.name.endswith(ANONYMOUS) or not enum.path:
        return False
    source = unit.memory.source(enum.path)
    start = source.offset_of(enum.location)
    text = next(enum_texts(source.code, start), None)
    return bool(text and text.start == start and _ENDS_AT_ONCE.match(source.code, text.end))


def _has_absent_base(unit: Unit, owner: str) -> bool:
    classes = dict(each for source in unit.sources for each in source.derived(_classes).items())
    return any(base not in classes for base in classes.get(owner, ()))


def _classes(source: Source) -> dict[str, list[str]]:
    """Each class with the names of its bases."""
    classes = {}
    for head in map(without_template_arguments, source.outline.type_heads):
        own, *bases = _BEFORE_BASES.split(head, 1)
        if names := [name for name in IDENTIFIER.findall(own) if name != "final"]:
            written = map(IDENTIFIER.findall, "".join(bases).split(","))
            classes[names[-1]] = [base[-1] for base in written if base]
    return classes

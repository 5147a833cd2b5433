"""What a worker remembers between jobs. Files are known by content, so it outlives an edit."""

from dataclasses import dataclass, field
from functools import cached_property

from enumlint.model.enums import Enum
from enumlint.project.graph import Includes, Project
from enumlint.project.tree import FRAGMENT_SUFFIXES
from enumlint.semantics.rendering import cuts, render_code, render_macros
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import Dialect
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.summary import Summary


@dataclass
class Remembered:
    """All that was made of one file's content. It goes when that changes."""

    digest: str
    source: Source
    summary: Summary
    size: int
    enums: dict[object, Enum] = field(default_factory=dict)
    macro_texts: dict[tuple[str | None, ...], bytes] = field(default_factory=dict)
    slices: dict[object, bytes] = field(default_factory=dict)

    @cached_property
    def enum_words(self) -> frozenset[str]:
        """The identifiers in its enums, and in the macros and fragments that may list them."""
        source, words = self.source, set(self.summary.enum_words)
        for word in words & source.macros.keys() if words else ():
            words |= source.macros[word].identifiers
        if source.name.endswith(FRAGMENT_SUFFIXES):
            words |= set(IDENTIFIER.findall(source.code)) - source.tested_names
        return frozenset(words)


class Memory:
    def __init__(self, project: Project, dialect: Dialect) -> None:
        self.project = project
        self.dialect = dialect
        self.size = 0
        self._files: dict[str, Remembered] = {}

    def of(self, name: str) -> Remembered:
        project, known = self.project, self._files.get(name)
        if known is None or known.digest != project.digest(name):
            data = project.text_bytes(name)
            self.size += len(data) - (known.size if known else 0)
            source = Source.from_bytes(name, data, self.dialect)
            known = Remembered(project.digest(name), source, project.summary(name), len(data))
            self._files[name] = known
        return known

    def source(self, name: str) -> Source:
        return self.of(name).source

    def macros_text(self, source: Source, includes: Includes) -> bytes:
        texts, key = self._files[source.name].macro_texts, tuple(includes.values())
        if key not in texts:
            texts[key] = render_macros(source, includes)
        return texts[key]

    def sliced_text(self, source: Source, includes: Includes, needed: set[Declaration]) -> bytes:
        """Most units need nothing of a header, or the same few things."""
        known = self._files[source.name]
        key = frozenset(needed), *includes.values()
        if key not in known.slices:
            text = render_code(source, includes, cuts(source, needed))
            known.slices[key] = text
            known.size += len(text)
            self.size += len(text)
        return known.slices[key]

"""What a worker remembers between jobs. Files are known by content, so it outlives an edit."""

from dataclasses import dataclass, field

from enumlint.model.enums import Enum
from enumlint.project.graph import Includes, Project
from enumlint.project.tree import FRAGMENT_SUFFIXES
from enumlint.semantics.rendering import render_code, render_macros
from enumlint.semantics.slicing import cuts
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import Dialect
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source


@dataclass
class Remembered:
    """All that was made of one file's content. It goes when that changes."""

    digest: str
    source: Source
    size: int
    enum_words: frozenset[str] | None = None
    enums: dict[object, Enum] = field(default_factory=dict)
    macro_texts: dict[tuple[str | None, ...], bytes] = field(default_factory=dict)
    slices: dict[object, bytes] = field(default_factory=dict)


class Memory:
    def __init__(self, project: Project, dialect: Dialect) -> None:
        self.project = project
        self.dialect = dialect
        self.size = 0
        self._files: dict[str, Remembered] = {}

    def of(self, name: str) -> Remembered:
        digest, known = self.project.digest(name), self._files.get(name)
        if known is None or known.digest != digest:
            data = self.project.text_bytes(name)
            self.size += len(data) - (known.size if known else 0)
            source = Source.from_bytes(name, data, self.dialect)
            known = self._files[name] = Remembered(digest, source, len(data))
        return known

    def source(self, name: str) -> Source:
        return self.of(name).source

    def enum_words(self, name: str) -> frozenset[str]:
        """The identifiers in a file's enums, and in the macros and fragments that may list them."""
        known = self.of(name)
        if known.enum_words is None:
            source, words = known.source, set(self.project.summary(name).enum_identifiers.split())
            if words:
                words.update(
                    *(source.macros[word].identifiers for word in words & source.macros.keys())
                )
            if name.endswith(FRAGMENT_SUFFIXES):
                words.update(IDENTIFIER.findall(source.code))
            known.enum_words = frozenset(words)
        return known.enum_words

    def macros_text(self, source: Source, includes: Includes) -> bytes:
        texts, key = self.of(source.name).macro_texts, tuple(includes.values())
        if key not in texts:
            texts[key] = render_macros(source, includes)
        return texts[key]

    def sliced_text(self, source: Source, includes: Includes, needed: set[Declaration]) -> bytes:
        """Most units need nothing of a header, or the same few things."""
        known, key = self.of(source.name), (frozenset(needed), *includes.values())
        if key not in known.slices:
            text = render_code(source, includes, cuts(source, needed), 0, len(source.code))
            known.slices[key] = text
            known.size += len(text)
            self.size += len(text)
        return known.slices[key]

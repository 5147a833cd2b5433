"""What a finding's site could take, before anything is parsed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from enumlint.fix.change import FileFix, Insertion
from enumlint.model.findings import Finding
from enumlint.model.groups import grouped
from enumlint.workspace.observing import Addition

Gap = tuple[Finding, str]
Left = tuple[Finding, str, str]  # a gap that is not filled, and why


class Draft(ABC):
    """Making one raises UnfixableError if the site can take nothing."""

    @abstractmethod
    def addition(self, name: str) -> Addition:
        """What a parse must show for that gap. Raises UnfixableError if it must be left."""

    @abstractmethod
    def insertions(self, names: Sequence[str]) -> Iterable[Insertion]: ...


@dataclass
class FileDraft:
    unchanged: FileFix
    drafts: dict[Finding, Draft] = field(default_factory=dict)
    additions: dict[Gap, Addition] = field(default_factory=dict)

    def fix(self, gaps: Sequence[Gap]) -> FileFix:
        fix = FileFix(self.unchanged.path, self.unchanged.original, entry_count=len(gaps))
        for finding, names in grouped(gaps).items():
            fix.put(finding, self.drafts[finding].insertions(names))
        return fix

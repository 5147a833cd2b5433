"""Reads the enums that a file defines, whether or not it holds a site."""

from enumlint.model.enums import Enum
from enumlint.semantics.jobs import Task
from enumlint.semantics.questions import Questions
from enumlint.semantics.unit import Unit


class ReadEnums(Task[tuple[Enum, ...]], frozen=True):
    def result_type(self) -> type[tuple[Enum, ...]]:
        return tuple[Enum, ...]

    def run(self, unit: Unit) -> tuple[Enum, ...]:
        return tuple(Questions(unit).enums_in([unit.job.path]))

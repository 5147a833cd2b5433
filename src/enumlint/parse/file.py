"""Carries out one job."""

from enumlint.facts import Facts, Job
from enumlint.limits import LimitError
from enumlint.parse.indexes import read_indexes
from enumlint.parse.probes import Questions
from enumlint.parse.sites import read_sites
from enumlint.parse.stubs import read_stub
from enumlint.parse.unit import Library, Unit
from enumlint.project.tree import STUB_SUFFIX


def read_facts(job: Job, library: Library) -> Facts:
    if job.goal == "summary":
        return Facts(summary=library.project.summary(job.path))
    if job.path.endswith(STUB_SUFFIX):
        return read_stub(job.path, library.project.tree.read(job.path))
    read = {"enums": _read_enums, "indexes": read_indexes}.get(job.goal, read_sites)
    try:
        return read(Unit(job, library))
    except LimitError as error:
        return Facts(failure=str(error))


def _read_enums(unit: Unit) -> Facts:
    return Facts(enums=tuple(Questions().put_to(unit).enums.defined_in([unit.job.path])))

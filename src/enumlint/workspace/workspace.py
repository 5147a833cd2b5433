"""Answers jobs from the cache where it can, and from workers where it cannot."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model import limits
from enumlint.model.errors import log
from enumlint.model.facts import Facts, Failure
from enumlint.model.locations import AS_GIVEN, Variant
from enumlint.model.settings import Settings
from enumlint.model.sites import Site
from enumlint.project.flags import Flags
from enumlint.project.scope import Scope
from enumlint.project.tree import SOURCE_SUFFIXES, Edits, UnreadableError
from enumlint.registry import language_of
from enumlint.semantics.unit import Job, R, Task
from enumlint.syntax.summary import Summary
from enumlint.workspace.cache import Cache, Keys
from enumlint.workspace.cores import usable_cores
from enumlint.workspace.retries import facts_in_every_variant, with_retries
from enumlint.workspace.tasks import ReadSites, Summarise

if TYPE_CHECKING:
    from enumlint.workspace.pool import Pool

_SUMMARIES_WORTH_WORKERS = 300


class StaleError(Exception):
    """The work was given up. What it had finished is kept."""


class Tuning(Struct, frozen=True):
    """How a workspace goes about its work. None of it is the user's to set."""

    on_progress: Callable[[int, int], None] = lambda done, total: None
    seconds_per_file: float = limits.SECONDS_PER_FILE
    plain: bool = False
    is_stale: Callable[[], bool] = lambda: False  # whether its answer is no longer wanted


class Workspace:
    def __init__(self, scope: Scope, settings: Settings, cache: Cache, tuning: Tuning) -> None:
        self.scope = scope
        self.project = scope.project
        self.ownership = scope.ownership
        self.settings = settings
        self.worker_count = settings.jobs or usable_cores()
        self.is_plain = tuning.plain
        # Of these files, only the sites that can be reported are read.
        self.in_brief: set[str] = set()
        self.cache = cache
        self._tuning = tuning
        self._pool: Pool | None = None
        self._keys = Keys(self.project)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self.cache.save()

    def edit(self, edits: Edits) -> None:
        """Changes files in memory."""
        self._keys.forget(self.project.set_edits({**self.project.tree.edits, **edits}))

    @contextmanager
    def trying(self, edits: Edits) -> Iterator[None]:
        """Takes `edits` back afterwards."""
        earlier = self.project.tree.edits
        self.edit(edits)
        try:
            yield
        finally:
            self._keys.forget(self.project.set_edits(earlier))

    def remembered(
        self,
        question: object,
        answer_type: type[R],
        work_out: Callable[[], R],
        rests_on: Callable[[], Iterable[str]] | None = None,
    ) -> R:
        """The answer to a question about the whole tree.

        It is kept until any source changes, or one of the files that `rests_on` names.
        """
        self.stop_if_stale()
        key = self._keys.of_question(question)
        if (answer := self.cache.get(key, answer_type)) is not None:
            return answer
        # Naming those files takes time too, which an unchanged tree is spared.
        narrower = self._keys.of_question(question, rests_on()) if rests_on else key
        if (answer := self.cache.get(narrower, answer_type)) is None:
            self.cache.put(narrower, answer := work_out())
        self.cache.put(key, answer)
        return answer

    def stop_if_stale(self) -> None:
        if self._tuning.is_stale():
            raise StaleError

    def scan_ahead(self) -> None:
        """Summarises the tree's files on all cores, where the cache lacks many of them."""
        project = self.project
        sources = (name for name in project.tree.files if name.endswith(SOURCE_SUFFIXES))
        names = {project.digest(name): name for name in sources}
        unknown = [name for key, name in names.items() if self.cache.get(key, Summary) is None]
        if len(unknown) < _SUMMARIES_WORTH_WORKERS or self.worker_count == 1:
            return
        jobs = [Job(Summarise(), name, name, Flags()) for name in unknown]
        # These workers are not kept: later ones inherit the summaries.
        with closing(self._workers()) as pool:
            for job, result in pool.run(jobs):
                if isinstance(result, Failure):
                    _log_failure(job, result)
                    result = Summary(problem=result.cause)
                self.cache.put(project.digest(job.path), result, keep=not result.problem)

    def facts(
        self, paths: Iterable[str], variant: Variant | None = None
    ) -> dict[str, Facts | Failure]:
        """In one configuration, or by default in all that the run checks."""
        found: dict[str, Facts | Failure] = dict.fromkeys(sorted(paths), Facts())
        wanted = list(filter(self._is_worth_reading, found))
        if variant is not None or self.settings.single_config:
            surveyed = self.survey(wanted, variant or AS_GIVEN)
            return found | {job.path: result for job, result in surveyed.items()}
        return found | facts_in_every_variant(self.project, wanted, self.survey, self.run)

    def sites_in(self, paths: Iterable[str], variant: Variant | None = None) -> list[Site]:
        """Of those that can be read, before any join."""
        read = self.facts(paths, variant).values()
        return [site for each in read if isinstance(each, Facts) for site in each.sites]

    def _is_worth_reading(self, path: str) -> bool:
        self.stop_if_stale()
        language = language_of(path)
        if not language or not language.trigger:
            return True
        key = f"{language.suffixes} {self.project.digest(path)}"
        if (is_worth := self.cache.get(key, bool)) is None:
            try:
                self.cache.put(key, is_worth := language.trigger(self.project.tree.read(path)))
            except UnreadableError:
                return True  # its job will say why
        return is_worth

    def survey(
        self, paths: Iterable[str], variant: Variant = AS_GIVEN, lines: tuple[int, ...] = ()
    ) -> dict[Job[Facts], Facts | Failure]:
        """The job that understood each file best, or its `lines`, and what it made of them."""
        task = ReadSites(with_plan=not variant.settings and not self.settings.single_config)
        jobs = [replace(self._job(task, path, variant), lines=lines) for path in paths]
        return with_retries(self.project, jobs, self.run)

    def ask(
        self, tasks: Mapping[str, Task[R]], variant: Variant = AS_GIVEN
    ) -> dict[str, R | Failure]:
        """Runs each file's task on that file alone."""
        results = self.run(self._job(task, path, variant) for path, task in tasks.items())
        return {job.path: result for job, result in results.items()}

    def _job(self, task: Task[R], path: str, variant: Variant) -> Job[R]:
        flags = self.project.flags_for(path, variant.command)
        declared = self.settings.complete_calls
        job = Job(task, path, path, flags, complete_calls=declared, plain=self.is_plain)
        is_brief = type(task) is ReadSites and path in self.in_brief
        return replace(job, is_brief=is_brief, is_c=self.project.tree.is_c(path)).under(variant)

    def run(self, jobs: Iterable[Job[R]]) -> dict[Job[R], R | Failure]:
        keys = {}
        for job in jobs:
            self.stop_if_stale()
            keys[job] = self._keys.of_job(job)
        recalls = {job: self._recall(job, key) for job, key in keys.items()}
        results = {job: result for job, result in recalls.items() if result is not None}
        recalled, missing = len(results), [job for job in keys if job not in results]

        def report_progress() -> None:
            self._tuning.on_progress(len(results) - recalled, len(missing))

        if missing:
            for job, result in self._workers().run(missing, report_progress, self._tuning.is_stale):
                results[job] = result
                self._remember(job, keys[job], result)
            report_progress()
            if len(results) < len(keys):
                raise StaleError
        return {job: results[job] for job in keys}

    def _recall(self, job: Job[R], key: str) -> R | Failure | None:
        if problem := self.project.summary(job.path).problem:
            log.info("skipped %s: %s", job.path, problem)
            return Failure(problem)
        result: R | Failure | None = self.cache.get(key, job.task.result_type())
        if result is not None:
            log.info("skipped %s: %r is in the cache", job.path, job.task)
        return result

    def _remember(self, job: Job[R], key: str, result: R | Failure) -> None:
        if isinstance(result, Failure):
            self.cache.put(key, result, keep=False)
            _log_failure(job, result)
        else:
            self.cache.put(key, result)
            log.info("parsed %s for %r", job.path, job.task)

    def _workers(self) -> "Pool":
        from enumlint.workspace.pool import Pool  # slow to import, and a warm run needs none

        self.cache.close()
        seconds = self._tuning.seconds_per_file
        self._pool = self._pool or Pool(self.project, self.worker_count, seconds)
        return self._pool


def _log_failure(job: Job[Any], failure: Failure) -> None:
    details = {"traceback": failure.traceback}
    log.info("failed on %s for %r: %s", job.path, job.task, failure.cause, extra=details)

"""One workspace takes edits, and answers as a fresh one would."""

import multiprocessing
import sys

from support import DAY, name_switch

from enumlint.guard.run import run_check
from enumlint.model.settings import Settings
from enumlint.registry import DIALECT
from enumlint.semantics.unit import Memory, Unit
from enumlint.workspace.cache import AFTER_READING

USER = '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")
WITH_MON = DAY.replace("Sun", "Sun, Mon")


def gaps(workspace):
    return [(each.location.path, *each.enumerators) for each in run_check(workspace).findings()]


def test_an_edit_reaches_the_files_that_include_it_and_the_workers_outlive_it(project):
    project.write({"day.h": DAY, "all.h": '#include "day.h"', "b.cpp": "int x;"})
    project.write({"a.cpp": USER.replace("day.h", "all.h")})
    with project.workspace(Settings(no_cache=True, jobs=1)) as workspace:
        assert gaps(workspace) == []
        (worker,) = multiprocessing.active_children()
        workspace.edit({"day.h": WITH_MON.encode()})
        assert gaps(workspace) == [("a.cpp", "Mon")]
        assert multiprocessing.active_children() == [worker]
    assert project.read("day.h") == DAY


def test_a_new_or_deleted_header_affects_the_files_that_may_mean_it(project):
    project.write({"far/day.h": DAY, "src/a.cpp": USER, "src/b.cpp": "int x;"})
    with project.workspace() as workspace:
        assert gaps(workspace) == []
        workspace.edit({"src/day.h": WITH_MON.encode()})
        assert gaps(workspace) == [("src/a.cpp", "Mon")]
        workspace.edit({"src/day.h": None})
        assert gaps(workspace) == []


def test_a_file_that_is_read_through_its_includer_is_affected_by_what_that_includes(project):
    project.write({"day.h": DAY, "a.cpp": '#include "day.h"\n#include "b.inl"'})
    with project.write({"b.inl": name_switch("Fri", "Sat", "Sun")}).workspace() as workspace:
        assert gaps(workspace) == []
        workspace.edit({"day.h": WITH_MON.encode()})
        assert gaps(workspace) == [("b.inl", "Mon")]


def test_a_trial_is_taken_back(project):
    with project.write({"day.h": DAY, "a.cpp": USER}).workspace() as workspace:
        with workspace.trying({"day.h": WITH_MON.encode(), "new.cpp": USER.encode()}):
            assert gaps(workspace) == [("a.cpp", "Mon"), ("new.cpp", "Mon")]
        assert (gaps(workspace), workspace.scope.targets()) == ([], ["a.cpp", "day.h"])


def test_an_include_that_is_added_affects_the_included_file(project):
    project.write({"day.h": WITH_MON, "other/day.h": DAY, "a.cpp": '#include "day.h"'})
    with project.write({"b.inl": name_switch("Fri", "Sat", "Sun")}).workspace() as workspace:
        assert ("b.inl", "Mon") not in gaps(workspace)
        workspace.edit({"a.cpp": b'#include "day.h"\n#include "b.inl"'})
        assert gaps(workspace) == [("b.inl", "Mon")]


def test_an_enum_is_read_afresh_when_the_fragment_with_its_members_changes(project):
    members = "Fri, Sat,\n#ifndef @\nSun\n#endif\n"
    header = 'enum class Day {\n#include "days.def"\n};'
    project.write({"day.h": header, "days.def": members.replace("@", "OLD")})
    project.write({"a.cpp": '#include "day.h"\n' + name_switch("Fri", "Sat")})
    with project.workspace(Settings(no_cache=True, jobs=1)) as workspace:
        gaps(workspace)
        workspace.edit({"days.def": members.replace("@", "NEW").encode()})
        (finding,) = run_check(workspace).findings()
    assert finding.condition == "NEW is not defined"


def test_nothing_of_the_later_stages_runs_while_a_file_is_read(project):
    """The cached facts outlive a change to those."""
    packages = set()

    def note(frame, event, argument):
        packages.add(frame.f_globals.get("__name__", "").partition("enumlint.")[2].split(".")[0])

    for fixture in ("arrays", "bindings", "definitions", "lists", "switches", "tables", "tiling"):
        project.copy(fixture)
    with project.workspace() as workspace:
        memory = Memory(workspace.project, DIALECT)
        jobs = list(workspace.survey(workspace.scope.targets()))
        sys.setprofile(note)
        try:
            for job in jobs:
                job.task.run(Unit(job, memory))
        finally:
            sys.setprofile(None)
    assert "shapes" in packages
    assert packages.isdisjoint(AFTER_READING)


def test_a_worker_counts_no_memory_for_text_that_was_replaced(project):
    table = '#include "day.h"\nconst Row rows[] = {\n#include "rows.inc"\n};\n// %d'
    project.write({"day.h": DAY, "rows.inc": '{Day::Fri, "Fri"},\n', "a.cpp": table % 0})
    with project.workspace() as workspace:
        (job,) = workspace.survey(["a.cpp"])
        memory, sizes = Memory(workspace.project, DIALECT), set()
        for version in range(3):
            workspace.edit({"a.cpp": (table % version).encode()})
            job.task.run(Unit(job, memory))
            sizes.add(memory.size)
    assert len(sizes) == 1


def test_a_worker_that_died_while_idle_costs_no_file(project):
    project.write({"day.h": DAY, "a.cpp": USER})
    with project.workspace(Settings(no_cache=True, jobs=1)) as workspace:
        gaps(workspace)
        (worker,) = multiprocessing.active_children()
        worker.kill()
        worker.join()
        workspace.edit({"day.h": WITH_MON.encode()})
        assert gaps(workspace) == [("a.cpp", "Mon")]


def test_a_worker_sees_the_bytes_that_its_job_was_keyed_by(project):
    project.write({".gitignore": "day.h", "day.h": DAY, "a.cpp": "int x;"})
    with project.workspace(Settings(no_cache=True, jobs=1)) as workspace:
        gaps(workspace)
        workspace.project.digest("day.h")
        project.write({"day.h": WITH_MON})
        workspace.edit({"a.cpp": USER.encode()})
        assert gaps(workspace) == []

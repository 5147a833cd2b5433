"""The baseline file: accepting, pruning, merging, and its three formats."""

import json
import shutil

import pytest
from support import DAY, LACKS_SUN, REPOSITORY, name_switch

BASELINE = "--baseline=baseline.json"
INCLUDE = '#include "day.h"\n'
# No single run can tell a gap here from a deliberate subset.
DISPATCH = INCLUDE + (
    "void plan(Day d) { switch (d) {\n"
    "case Day::Fri: case Day::Sat: work(); break; case Day::Sun: rest(); default: ; } }\n"
)


def days(*more):
    return {"day.h": DAY.replace("Sun", ", ".join(["Sun", *more]))}


def names(*more):
    return {"name.cpp": INCLUDE + name_switch("Fri", "Sat", "Sun", *more)}


def update(project, *paths):
    assert project.run("check", BASELINE, "--update-baseline", *paths).returncode == 0
    return project


def sites(project):
    blocks = json.loads(project.read("baseline.json"))["enums"]
    return {
        path: lines
        for block in blocks
        if isinstance(block, dict)
        for path, lines in block["sites"].items()
    }


def test_it_holds_the_guarded_and_accepted_sites_and_is_stable_under_unrelated_edits(project):
    subset = INCLUDE + "void f(Day d) { switch (d) { case Day::Sun: rest(); default: ; } }"
    gap = INCLUDE + name_switch("Fri", "Sat")
    update(project.write({**days(), "plan.cpp": DISPATCH, "name.cpp": gap, "subset.cpp": subset}))
    assert sites(project) == {
        "name.cpp": ["partial switch lacks(Sun) accepts missing-case(Sun): name"],
        "plan.cpp": ["whole switch: plan"],
    }
    written = project.read("baseline.json")
    assert update(project.write({"name.cpp": "\n" + gap})).read("baseline.json") == written


@pytest.mark.parametrize("renewal", ["--update-baseline", "--prune-baseline"])
def test_accepting_one_member_keeps_the_guard(project, renewal):
    update(project.write({**days(), "plan.cpp": DISPATCH}))
    update(project.write(days("Mon")))
    assert project.run("check", BASELINE, renewal).returncode == 0
    assert project.findings(BASELINE) == []
    assert project.write(days("Mon", "Tue")).findings(BASELINE) == ["plan.cpp missing-case Tue"]


def test_pruning_drops_what_is_mended_and_accepts_nothing(project):
    update(project.write({**days("Mon"), **names()}))
    done = project.write(names("Mon")).run("check", BASELINE)
    assert "1 baseline entry no longer needed" in done.stderr
    project.write(days("Mon", "Tue"))
    failing = ["name.cpp missing-case Tue"]
    assert project.findings(BASELINE, "--prune-baseline") == project.findings(BASELINE) == failing
    assert project.write(names("Tue")).findings(BASELINE) == ["name.cpp missing-case Mon"]


def test_pruning_starts_to_guard_new_whole_sites_and_lets_go_of_none(project):
    update(project.write({**days(), **names()}))
    assert project.write({"plan.cpp": DISPATCH}).findings(BASELINE, "--prune-baseline") == []
    project.write({**days("Mon"), **names("Mon"), "binary.c": b"\0"})
    failing = ["binary.c unchecked-site", "plan.cpp missing-case Mon"]
    assert project.findings(BASELINE, "--prune-baseline") == project.findings(BASELINE) == failing


def test_updating_some_paths_keeps_the_rest(project):
    update(project.write({**days(), **names(), "plan.cpp": DISPATCH}))
    update(project.write(days("Mon")), "name.cpp")
    assert project.findings(BASELINE) == ["plan.cpp missing-case Mon"]


@pytest.mark.parametrize("is_new", [False, True], ids=["changed", "added"])
def test_branches_that_touch_different_enums_merge(project, is_new):
    def files(enum, members="Sun"):
        return {f"{enum}.cpp": LACKS_SUN.replace("Sun", members).replace("Day", enum)}

    ours, theirs = ("Day", "Eve") if is_new else ("Day", "Daybreak")
    project.write(files("Other") if is_new else files(ours) | files(theirs))
    update(project).commit().git("branch", "side")
    update(project.write(files(ours, "Sun, Mon"))).commit().git("switch", "--quiet", "side")
    update(project.write(files(theirs, "Sun, Tue"))).commit().git("merge", "--no-edit", "main")
    merged = project.read("baseline.json")
    assert project.findings(BASELINE) == []
    assert update(project).read("baseline.json") == merged


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n<<<<<<< HEAD\n=======\n>>>>>>> side\n}", "conflict markers; take either side"),
        ('{"version": 2}', "not a usable baseline"),
        (
            '{"version": 2, "enums": [{"enum": "", "members": "", "sites": {"a": ["odd"]}}]}',
            "cannot read the site 'odd'",
        ),
        ('{"version": 4}', "upgrade enumlint"),
    ],
)
def test_a_corrupt_or_newer_baseline_is_never_overwritten(project, text, cause):
    project.write({"a.cpp": LACKS_SUN, "baseline.json": text})
    for action in ([], ["--update-baseline"], ["--prune-baseline"]):
        assert cause in project.error("check", BASELINE, *action)
    assert project.read("baseline.json") == text


def test_a_baseline_checked_out_with_a_bom_and_crlf(project):
    text = update(project.write({"a.cpp": LACKS_SUN})).read("baseline.json")
    assert (
        project.write({"baseline.json": "\ufeff" + text.replace("\n", "\r\n")}).findings(BASELINE)
        == []
    )


@pytest.fixture
def released(project):
    """A project with the version 1 baseline that commit 11d790b wrote for it."""
    shutil.copytree(REPOSITORY / "tests/data/first_baseline", project.root, dirs_exist_ok=True)
    return project.commit()


def add_sin(project):
    return project.write({"op.h": project.read("op.h").replace("Log,", "Log, Sin,")})


BROKEN_BY_SIN = ["name.cpp missing-case Sin", "run.cpp missing-case Sin"]


def test_version_1_opens_whole_passes_guards_and_is_left_as_it_is(released):
    assert released.findings(BASELINE) == released.findings(BASELINE, "sdk.cpp") == []
    assert "hid 1 finding that an older" in released.run("check", BASELINE).stderr
    assert "run --update-baseline instead" in released.error("check", BASELINE, "--prune-baseline")
    assert add_sin(released).findings(BASELINE) == BROKEN_BY_SIN
    assert released.git("status", "--short", "baseline.json") == ""


def test_an_update_turns_version_1_into_version_3_that_guards_the_same(released):
    assert json.loads(update(released).read("baseline.json"))["version"] == 3
    assert released.findings(BASELINE) == []
    assert add_sin(released).findings(BASELINE) == BROKEN_BY_SIN


def test_updating_some_paths_of_version_1_does_not_make_the_others_fail(released):
    error = released.error("check", BASELINE, "--update-baseline", "name.cpp")
    assert "run --update-baseline without paths" in error
    assert released.findings(BASELINE) == []


@pytest.fixture
def second(project):
    """A project with the version 2 baseline that commit 4e2073e wrote for it."""
    shutil.copytree(REPOSITORY / "tests/data/second_baseline", project.root, dirs_exist_ok=True)
    return project.commit()


def test_version_2_passes_and_guards_though_the_rules_now_report_more(second):
    assert "tokens.cpp missing-entry tK tL tM tN tO" in second.findings()
    assert second.findings(BASELINE) == []
    assert "hid 1 finding that an older" in second.run("check", BASELINE).stderr
    assert add_sin(second).findings(BASELINE) == BROKEN_BY_SIN
    second.write({"tokens.cpp": second.read("tokens.cpp").replace("tO }", "tO, tP }")})
    assert "tokens.cpp missing-entry tK tL tM tN tO tP" in second.findings(BASELINE)


def test_an_update_turns_version_2_into_version_3_that_guards_the_same(second):
    assert json.loads(update(second).read("baseline.json"))["version"] == 3
    assert second.findings(BASELINE) == []
    assert add_sin(second).findings(BASELINE) == BROKEN_BY_SIN


def test_pruning_keeps_a_new_member_failing_at_a_nearly_whole_site(project):
    more = ["Mon", "Tue", "Wed"]
    plan = DISPATCH.replace("case Day::Sun", "case Day::Mon: case Day::Wed: case Day::Sun")
    update(project.write({**days(*more), "plan.cpp": plan})).write(days(*more, "Thu"))
    failing = ["plan.cpp missing-case Thu"]
    assert project.findings(BASELINE, "--prune-baseline") == project.findings(BASELINE) == failing

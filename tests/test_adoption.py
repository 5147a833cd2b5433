"""The options and messages that get a project from its first run to a clean one."""

import re

import pytest
from support import DAY, LACKS_SUN, name_switch

INCLUDE = '#include "day.h"\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_add_ignores_makes_a_clean_run_that_still_guards(project, newline):
    source = INCLUDE + name_switch("Fri", "Sat")
    project.write({"day.h": DAY, "a.cpp": source.replace("\n", newline)})
    assert project.run("check", "--add-ignores").returncode == 0
    ignoring = source.replace("  switch", "  // enumlint: ignore(Sun)\n  switch")
    assert project.read("a.cpp") == ignoring.replace("\n", newline)
    project.write({"day.h": DAY.replace("Sun", "Sun, Mon")})
    assert project.findings() == ["a.cpp missing-case Mon"]
    assert project.run("check", "--add-ignores").returncode == 0
    assert project.findings() == []


def test_add_ignores_writes_a_stubs_own_comments(project):
    values = "".join(f'.value("{day}", Day::{day})' for day in ("Fri", "Sat", "Sun"))
    stub = "import enum\n\nclass Day(enum.Enum):\n    Fri = 0\n    Sat = 1\n"
    binding = f'{DAY}void bind(py::module m) {{ py::enum_<Day>(m, "Day"){values}; }}\n'
    project.write({"a.cpp": binding, "a.pyi": stub}).run("check", "--add-ignores")
    assert project.read("a.pyi") == stub.replace("class", "# enumlint: ignore(Sun)\nclass")
    assert project.findings() == []


def test_add_ignores_exits_with_0_and_leaves_a_macro_whole(project):
    source = (
        DAY + "#define NAME \\\n" + name_switch("Fri", "Sat").replace("\n", " \\\n") + "\nNAME\n"
    )
    done = project.write({"a.cpp": source, "binary.c": b"\0"}).run("check", "--add-ignores")
    ignoring = source.replace("\nNAME", "\n// enumlint: ignore(Sun)\nNAME")
    assert (done.returncode, project.read("a.cpp")) == (0, ignoring)
    assert "binary.c" in done.stdout


@pytest.mark.parametrize("fixture", ["example", "arrays", "bindings", "stubs", "tables", "tiling"])
def test_add_ignores_silences_every_kind_of_site(project, fixture):
    unused = project.copy(fixture).findings("--select=unused-suppression")
    assert "added" in project.run("check", "--add-ignores").stderr
    assert project.findings() == unused


def test_exit_zero_hides_no_finding_and_no_error(project):
    done = project.write({"a.cpp": LACKS_SUN}).run("check", "--exit-zero")
    assert (done.returncode, "lacks Sun" in done.stdout) == (0, True)
    assert "no such file" in project.error("check", "--exit-zero", "absent.cpp")


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        ('"old/" = ["missing-case"]', ["new/b.cpp"]),
        ('"b.cpp" = ["missing-*"]', ["old/a.cpp"]),
        ('"!old/*" = ["*"]', ["old/a.cpp"]),
        ('"old/" = ["wrong-name"]', ["new/b.cpp", "old/a.cpp"]),
    ],
)
def test_per_path_ignores(project, entry, left):
    project.write({"old/a.cpp": LACKS_SUN, "new/b.cpp": LACKS_SUN})
    project.write({"enumlint.toml": f"[per-path-ignores]\n{entry}\n"})
    assert project.findings() == [f"{path} missing-case Sun" for path in left]


def test_dependents_adds_only_the_sites_of_the_enums_in_the_paths(project):
    unrelated = INCLUDE + LACKS_SUN.replace("Day", "Shift")
    project.write({"day.h": DAY, "week.h": INCLUDE, "b.cpp": unrelated})
    project.write({"a.cpp": '#include "week.h"\n' + name_switch("Fri", "Sat")})
    assert project.findings("day.h") == []
    assert project.findings("--dependents", "day.h") == ["a.cpp missing-case Sun"]
    unsaved = DAY.replace("Sun", "Mon")
    found = project.findings("--dependents", "--stdin-filename=day.h", stdin=unsaved)
    assert found == ["a.cpp missing-case Mon"]


def test_a_path_in_place_of_the_command(project):
    assert "did you mean `enumlint check . --fix`?" in project.error(".", "--fix")


@pytest.mark.parametrize(
    ("setting", "note"),
    [
        ('complete-enums = ["Day", "Dayy"]', "'Dayy' in complete-enums matches nothing"),
        ('ignore-enums = ["D*", "X*"]', "'X*' in ignore-enums matches nothing"),
        ('sentinels = ["Day::Sun", "END"]', "'END' in sentinels matches nothing"),
        ('exclude = ["b.cpp", "gne/"]', "'gne/' in exclude matches no file"),
        ('per-path-ignores = {"x/" = ["*"]}', "'x/' in per-path-ignores matches no file"),
    ],
)
def test_a_pattern_that_matches_nothing_is_mentioned(project, setting, note):
    project.write({"a.cpp": LACKS_SUN, "b.cpp": "", "enumlint.toml": setting})
    (mention,) = re.findall("^enumlint: .*", project.run("check").stderr, re.MULTILINE)
    assert note in mention


def test_a_run_on_one_file_does_not_call_the_enums_of_others_absent(project):
    project.write({"a.cpp": LACKS_SUN, "b.cpp": "", "enumlint.toml": 'complete-enums = ["Day"]'})
    assert "matches" not in project.run("check", "b.cpp").stderr

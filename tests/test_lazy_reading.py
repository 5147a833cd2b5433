"""A comparison with a commit reads only what the change can affect, and misses nothing."""

import re

import pytest
from changing_programs import program_and_change
from support import DAY, name_switch

from enumlint.guard.run import run_check
from enumlint.model.settings import Settings

INCLUDE = '#include "day.h"\n'
WHOLE = INCLUDE + name_switch("Fri", "Sat", "Sun")
WITH_MON = DAY.replace("Sun", "Sun, Mon")
INK = "enum Ink { Red, Blue };\nint f(Ink i) { switch (i) { case Red: case Blue: return 1; } }\n"


@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_same_as_reading_every_file_in_both_states(project, seed):
    before, after = program_and_change(seed)
    project.write(before).commit().write(after)
    lazy = project.report("--since=HEAD", "--no-sites")["findings"]
    with project.workspace(Settings(since="HEAD", no_cache=True), plain=True) as plain:
        expected = [(each.location.path, each.message) for each in run_check(plain).findings()]
    assert [(each["path"], each["message"]) for each in lazy] == expected != []


def parsed(project, *options):
    done = project.run("check", "--since=HEAD", "--no-cache", "--verbose", *options)
    return set(re.findall(r"parsed (\S+)", done.stderr))


def test_only_the_changed_files_and_those_that_list_a_changed_enum_are_parsed(project):
    files = {"day.h": DAY, "name.cpp": WHOLE, "ink.cpp": INCLUDE + INK, "notes.md": "Fri, Sat"}
    assert parsed(project.write(files).commit()) == set()
    assert parsed(project.write({"notes.md": "Sun"})) == set()
    assert parsed(project.write({"day.h": DAY + "void work();\n"})) == {"day.h"}
    assert parsed(project.write({"day.h": WITH_MON})) == {"day.h", "name.cpp"}
    assert parsed(project, "--format=json", "--no-sites") == {"day.h", "name.cpp"}
    assert parsed(project, "--format=json") == {"day.h", "name.cpp", "ink.cpp"}


def test_other_line_ends_are_no_change(project):
    project.write({"day.h": DAY, "name.cpp": WHOLE}).commit()
    assert parsed(project.write({"name.cpp": WHOLE.replace("\n", "\r\n")})) == set()


def test_what_could_not_be_checked_is_still_said(project):
    sdk = '#include "sdk.h"\n' + name_switch("Fri", "Sat").replace("Day", "Sdk")
    files = {"day.h": DAY, "name.cpp": WHOLE, "sdk.cpp": sdk, "wide.cpp": WHOLE.encode("utf-16")}
    project.write(files).commit().write({"day.h": WITH_MON, "sdk.cpp": sdk + "int x;\n"})
    summary = project.run("check", "--since=HEAD").stderr
    assert "1 unchecked (1 without" in summary
    assert "1 file not checked" in summary


def test_a_new_unchecked_site_is_no_finding_while_others_can_be_checked(project):
    sdk = '#include "sdk.h"\n' + name_switch("Fri", "Sat").replace("Day", "Sdk")
    project.write({"ink.cpp": INK}).commit().write({"sdk.cpp": sdk})
    assert project.findings("--since=HEAD", "--no-sites") == project.findings("--since=HEAD") == []


def test_a_value_from_a_constant_in_another_header(project):
    enum = '#include "base.h"\nenum class Day { Fri = kBase, Sat, Sun };\n'
    copy = "import enum\nclass Day(enum.IntEnum):\n    FRI = 5\n    SAT = 6\n    SUN = 7\n"
    constants = "constexpr int kFirst = 4;\nconstexpr int kBase = kFirst + 1;\n"
    project.write(
        {"base.h": constants, "day.h": enum, "day.py": "# enumlint: copy-of(Day)\n" + copy[12:]}
    )
    project.commit().write({"base.h": constants.replace("4", "5")})
    assert project.findings("--since=HEAD", "--no-sites") == ["day.py copy-mismatch Fri Sat Sun"]


def test_a_tiling_key_that_changes_under_its_host(project):
    project.copy("tiling").commit()
    project.write({"clean.h": project.read("clean.h").replace("100, 300", "100, 400")})
    assert project.findings("--since=HEAD", "--no-sites") == [
        "host.cpp tiling-undeclared-value 300"
    ]


LISTED = 'enum class Day {\n#include "days.lst"\n};\n'
BY_MACRO = '#include "options.h"\nenum class Day { Fri, Sat, Sun, EXTRA };\n'
EXTRA = "#ifdef LONG\n#define EXTRA Mon\n#else\n#define EXTRA\n#endif\n"
CHOICE = '#if 1\n#include "short.h"\n#else\n#include "long.h"\n#endif\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {"day.h": BY_MACRO, "options.h": EXTRA, "long.h": "#define LONG\n"},
            {"options.h": '#include "long.h"\n' + EXTRA},
        ),
        (
            {"day.h": CHOICE, "short.h": DAY, "long.h": WITH_MON},
            {"day.h": CHOICE.replace("if 1", "if 0")},
        ),
        (
            {"day.h": LISTED, "days.lst": "Fri, Sat, Sun,\n"},
            {
                "day.h": LISTED.replace("days", "all"),
                "all.lst": "Fri, Sat, Sun, Mon,\n",
                "days.lst": None,
            },
        ),
    ],
    ids=["a further include", "another include", "a renamed list"],
)
def test_an_enum_that_changes_by_its_includes(project, before, after):
    project.write({"name.cpp": WHOLE, "enumlint.toml": "single-config = true", **before}).commit()
    for name, text in after.items():
        project.write({name: text}) if text else (project.root / name).unlink()
    assert project.findings("--since=HEAD", "--no-sites") == ["name.cpp missing-case Mon"]


def test_an_enum_that_starts_where_a_macro_says_that_another_ends(project):
    header = INCLUDE + "#define BASE (int)Day::Sun\n"
    night = '#include "base.h"\nenum Night { Dusk = BASE, Dawn };\n'
    project.write({"day.h": DAY, "base.h": header, "night.h": night}).commit()
    project.write({"day.h": DAY.replace("Sat,", "Sat, Eve,")})
    moved = project.report("--since=HEAD", "--no-sites")["suggestions"]
    assert sorted(each["enumerators"] for each in moved) == [["Dusk", "Dawn"], ["Sun"]]

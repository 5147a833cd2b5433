"""Options, bad input and the root."""

import json
import os
import pty
import re
import subprocess

import pytest
from support import COMMAND, DAY, LACKS_SUN, name_switch

SUBSET = (
    DAY
    + "bool rests(Day d) { switch (d) { case Day::Sun: return true; default: return false; } }\n"
)


def test_a_finding_names_site_enum_gap_and_reason(project):
    report = project.write({"src/a.cpp": "namespace cal {\n" + LACKS_SUN + "}\n"}).report()
    (finding,), (site,) = report["findings"], report["sites"]
    assert report["version"] == 1
    assert finding == {
        "rule": "missing-case",
        "severity": "warning",
        "message": "the switch in name lacks Sun; add a case for it",
        "notes": [
            'Sun falls to default: return "?"',
            "this is reported because its strings are the members' names",
        ],
        "path": "src/a.cpp",
        "line": 4,
        "column": 3,
        "end_line": 4,
        "end_column": 13,
        "enum": "cal::Day",
        "site": "name",
        "enumerators": ["Sun"],
        "fixable": True,
        "related": [
            {"path": "src/a.cpp", "line": 2, "column": 12, "message": "cal::Day is declared here"}
        ],
    }
    assert (site["kind"], site["status"], site["missing"]) == ("switch", "partial", ["Sun"])


def test_a_c_typedef_gives_the_enum_its_name(project):
    project.write(
        {"a.c": "typedef enum tag { A, B } kind;\nvoid f(kind k) { switch (k) { case A: ; } }"}
    )
    assert project.report()["findings"][0]["enum"] == "kind"


def test_text_shows_the_source_line_and_a_summary(project):
    done = project.write({"a.cpp": LACKS_SUN}).run("check")
    assert "     3 |   switch (d) {\n       |   ^\n" in done.stdout
    assert done.stderr == (
        "read only the sites that can give a finding; `enumlint coverage` reads them all\n"
        "1 finding in 1 file; 1 site: 0 complete, 1 partial, 0 unchecked\n"
    )
    assert '       = note: Sun falls to default: return "?"\n' in done.stdout


def test_help_lists_the_options_in_groups(project):
    groups = project.run("check", "--help").stdout.split("\n\n")
    (comparing,) = (each for each in groups if each.startswith("What to compare with"))
    assert ("--since" in comparing, "--fix" in comparing) == (True, False)


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(project, no_color, is_coloured):
    project.write({"a.cpp": LACKS_SUN})
    ours, theirs = pty.openpty()
    env = {**os.environ, "NO_COLOR": no_color}
    subprocess.run([*COMMAND, "check"], cwd=project.root, stdout=theirs, env=env)
    assert (b"\x1b[" in os.read(ours, 4096)) == is_coloured


def test_strict_reports_subsets_and_null_values(project):
    null = "enum class Dev { Unknown, Cpu };\nvoid f(Dev d) { switch (d) { case Dev::Cpu: ; } }"
    project.write({"a.cpp": SUBSET, "b.cpp": null})
    assert project.findings() == []
    assert project.findings("--strict") == [
        "a.cpp missing-case Fri Sat",
        "b.cpp missing-case Unknown",
    ]


def test_select_ignore_and_exclude(project):
    project.copy("example")
    assert project.findings("--select=*-binding,*-entry", "--ignore=missing-entry") == [
        "python/module.cpp missing-binding ISFINITE"
    ]
    assert project.findings("--exclude=include/", "--exclude=module.*") == [
        "src/parse.cpp missing-entry HUB"
    ]


def test_output_goes_to_a_file(project):
    done = project.write({"a.cpp": LACKS_SUN}).run("check", "--format=json", "--output=out.json")
    assert (done.returncode, done.stdout) == (1, "")
    assert json.loads(project.read("out.json"))["findings"][0]["enumerators"] == ["Sun"]


def test_paths_are_relative_to_the_working_directory_and_definitions_come_from_the_root(project):
    project.copy("example").commit()
    assert project.findings(cwd="src") == ["parse.cpp missing-entry HUB"]
    assert project.findings("--absolute-paths", cwd="src") == [
        f"{project.root}/src/parse.cpp missing-entry HUB"
    ]


def test_gitignore_is_respected_but_ignored_headers_can_be_included(project):
    project.write(
        {
            ".gitignore": "build/\n*.gen.cpp\n",
            "src/.gitignore": "!kept.gen.cpp\n",
            "build/day.h": LACKS_SUN,
            "src/dropped.gen.cpp": LACKS_SUN,
            "src/kept.gen.cpp": '#include "day.h"\n' + name_switch("Fri", "Sun", function="other"),
        }
    )
    assert project.findings("-Ibuild") == ["src/kept.gen.cpp missing-case Sat"]


def test_an_unchecked_site_names_the_header_and_the_flag_that_mends_it(project, tmp_path):
    (tmp_path / "sdk").mkdir()
    (tmp_path / "sdk/day.h").write_text(DAY)
    project.write({"a.cpp": "#include <day.h>\n" + name_switch("Fri", "Sat")})
    (finding,) = project.report()["findings"]
    assert all(part in finding["message"] for part in ("Day::Fri", "<day.h>", "-I"))
    assert project.findings("-I", tmp_path / "sdk") == ["a.cpp missing-case Sun"]


def test_an_unchecked_site_names_the_one_header_that_is_likely_to_blame(project):
    includes = ["<config.h>", '"log/sink.h"', "<kettle/state.h>", "<zip.h>"]
    head = "#ifdef _WIN32\n#include <kettle_state_win.h>\n#endif\n"
    head += "".join(f"#include {header}\n" for header in includes)
    body = name_switch("Fri", "Sat").replace("Day::", "KETTLE_STATE_")
    (site,) = project.write({"a.cpp": head + body}).report()["sites"]
    assert re.findall(r"<.*?>|\".*?\"", site["reason"]) == ["<kettle/state.h>"]


def test_a_file_that_is_named_and_not_checked_is_said_to_be_skipped(project):
    project.write({"a.cpp": LACKS_SUN, "notes.txt": LACKS_SUN, "b.cpp": "", "plot.m": "x = 1"})
    done = project.run("check", "a.cpp", "notes.txt", "b.cpp", "--exclude=b.cpp")
    assert "skipped notes.txt: it has no C or C++ suffix, and no source includes it" in done.stderr
    assert "skipped b.cpp: it is excluded" in done.stderr
    assert "in 2 files" in project.run("check").stderr


def test_an_unsaved_buffer_is_checked_in_its_project(project):
    project.write({"day.h": DAY, "a.cpp": name_switch("Fri", "Sat", "Sun"), "b.cpp": LACKS_SUN})
    buffer = '#include "day.h"\n' + name_switch("Sat", "Sun")
    for name in ("a.cpp", "new/never_saved.cpp"):
        assert project.findings("--stdin-filename", name, stdin=buffer) == [
            f"{name} missing-case Fri"
        ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "nowhere"], "no such file or folder: nowhere"),
        (["check", "docs"], "no C or C++ source file in docs"),
        (["check", "--frobnicate"], "--frobnicate"),
        (["check", "--select=mising-case"], "did you mean 'missing-case'"),
        (["check", "--std=c++99"], "unknown standard 'c++99'"),
        (["check", "-p", "docs"], "no compile_commands.json in"),
        (["check", "-j0"], "--jobs"),
        (["check", "--output=no/such/report"], "cannot write"),
        (["check", "--update-baseline"], "give --baseline"),
        (["check", "--since=HEAD", "--baseline=b.json"], "give only one"),
        (["check", "--fix", "--diff"], "give only one"),
        (["explain", "wrong-nam"], "did you mean 'wrong-name'"),
        (["coverage", "Sunn"], "did you mean 'Sun'"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(project, arguments, cause):
    project.write({"a.cpp": LACKS_SUN, "docs/readme.txt": "text"})
    assert cause in project.error(*arguments)


def test_a_finding_on_an_entry_spans_that_entry(project):
    project.write({"a.cpp": DAY + "std::map<Day, int> t{{Day::Fri, 1}, {Day::Fri,\n 2}};"})
    (finding,) = project.report()["findings"]
    assert [finding[key] for key in ("line", "column", "end_line", "end_column")] == [2, 37, 3, 4]


def test_verbose_says_what_is_parsed_retried_and_skipped(project):
    project.write({"a.cpp": DAY + '#include "b.inl"', "b.inl": name_switch("Fri"), "c.c": b"\0"})
    cold, warm = (project.run("check", "--verbose").stderr for _ in range(2))
    assert "enumlint: parsed a.cpp" in cold
    assert "enumlint: retried b.inl through a file that includes it: better" in cold
    assert "enumlint: skipped c.c: it holds NUL bytes" in cold
    assert "parsed" not in warm
    assert "enumlint:" not in project.run("check").stderr


def test_version(project):
    assert project.run("--version").stdout.startswith("enumlint 0.")


def test_shell_completion(project):
    env = {
        "_ENUMLINT_COMPLETE": "bash_complete",
        "COMP_WORDS": "enumlint explain wro",
        "COMP_CWORD": "2",
    }
    assert project.run(env=env).stdout == "plain,wrong-name\n"


def test_a_header_under_an_if_is_blamed_last_even_without_a_guard(project):
    header = '#pragma once\n#ifdef _WIN32\n#include "windows/own.h"\n#endif\n#include "real.h"\n'
    project.write({"a.h": header, "a.cpp": '#include "a.h"\n' + name_switch("Fri", "Sat")})
    assert '"real.h" could not be found' in project.run("check", "a.cpp").stdout


def test_a_slot_that_its_comment_names_is_quoted_by_its_string(project):
    rows = '"#f00", // RED\n"#00f", // BLUE\n"#0ff", // CYAN\n"#f0f", // PINK\n'
    enum = "enum Ink { RED, GREEN, BLUE, CYAN, PINK, COUNT };\n"
    project.write({"a.c": f"{enum}const char* codes[COUNT] = {{\n{rows}}};\n"})
    (finding,) = project.report()["findings"]
    assert 'GREEN gets "#00f"' in finding["notes"]

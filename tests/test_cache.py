"""Speed never changes an answer."""

import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import COMMAND, DAY, LACKS_SUN, REPOSITORY, name_switch

USER = '#include "day.h"\n' + name_switch("Fri", "Sat")
DATABASE = ".enumlint_cache/facts.sqlite"


def test_output_is_the_same_for_any_worker_count_and_cache_state(project):
    project.copy("tables").copy("switches")
    options = (["-j1", "--no-cache"], ["-j4", "chains.cpp"], ["-j3"], [])
    cold, _, partly_cached, cached = (
        project.run("check", "--format=json", *each) for each in options
    )
    assert cold.stdout == partly_cached.stdout == cached.stdout


def test_a_warm_run_does_not_load_libclang(project):
    project.write({"a.cpp": LACKS_SUN}).report()
    broken = {"LIBCLANG_LIBRARY_FILE": "/nowhere/libclang.so"}
    assert project.findings(env=broken) == ["a.cpp missing-case Sun"]
    assert "libclang" in project.error("check", "--no-cache", env=broken)


def test_a_new_nearer_header_changes_the_answer(project):
    project.write({"far/day.h": DAY, "src/a.cpp": USER})
    assert project.findings() == ["src/a.cpp missing-case Sun"]
    project.write({"src/day.h": DAY.replace("Sun", "Mon")})
    assert project.findings() == ["src/a.cpp missing-case Mon"]


def test_random_edits_give_the_findings_of_an_uncached_run(project):
    chance, seen = random.Random(7), set()

    def edits():
        day, other = chance.sample(["Mon", "Tue", "Wed"], 2)
        header = (
            f'#include "more.h"\nenum class Day {{ Fri, Sat, {day},\n#if MORE\nSun\n#endif\n}};'
        )
        return {
            "far/day.h": header,
            "far/more.h": f"#ifndef MORE\n#define MORE {chance.randint(0, 1)}\n#endif",
            "src/a.cpp": '#include "day.h"\n' + name_switch("Fri", "Sat", other),
            "src/day.h": header,
            "enumlint.toml": f'define = ["MORE={chance.randint(0, 1)}"]',
        }

    project.write(dict(list(edits().items())[:3]))
    for _ in range(10):
        project.write(dict([chance.choice(list(edits().items()))]))
        cached = project.run("check", "--format=json").stdout
        assert cached == project.run("check", "--format=json", "--no-cache").stdout
        seen.add(cached)
    assert len(seen) > 2


@pytest.mark.parametrize("kept", [0, 100, 9000])
def test_a_corrupt_cache_is_rebuilt(project, kept):
    expected = project.copy("example").findings()
    stored = (project.root / DATABASE).read_bytes()
    project.write({DATABASE: stored[:kept] + b"garbage" * 3000})
    assert project.findings() == expected
    assert project.findings(env={"LIBCLANG_LIBRARY_FILE": "/nowhere"}) == expected


def test_a_cache_that_cannot_be_written_is_done_without(project):
    project.write({"a.cpp": LACKS_SUN, ".enumlint_cache": "a file is in the way"})
    assert project.findings() == ["a.cpp missing-case Sun"]


def test_a_symlink_does_not_steer_the_cache_elsewhere(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".enumlint_cache").symlink_to(tmp_path / "elsewhere")
    assert project.write({"a.cpp": LACKS_SUN}).findings() == ["a.cpp missing-case Sun"]
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_runs_at_once_agree_and_git_sees_no_cache(project):
    project.copy("example").commit()
    runs = [
        subprocess.Popen([*COMMAND, "check"], cwd=project.root, stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    (output,) = {run.communicate()[0] for run in runs}
    assert output.count(b"warning") == 3
    assert (project.root / DATABASE).exists()
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("first", ["a.c", "z.c"])
def test_an_enum_read_under_other_macros_is_not_reused(project, first):
    project.write(
        {
            "op.h": "enum Op { OP_ADD = OP_BASE, OP_SUB, OP_MUL, OP_DIV, OP_COUNT };",
            first: '#include "op.h"\nint f(enum Op o) { switch (o) { case OP_ADD: default: ; } }',
            "b.c": '#define OP_BASE 0\n#include "op.h"\nconst int t[OP_COUNT] = {1, 2, 3};',
        }
    )
    assert project.findings("-j1") == ["b.c array-mismatch OP_DIV"]


def test_an_enum_is_read_afresh_where_only_its_errors_differ(project):
    project.write({"a.cpp": LACKS_SUN.replace("Sun }", "Sun, More(X) }")}).commit()
    project.write({"a.cpp": LACKS_SUN.replace("Sun }", "Sun, More }")})
    (site,) = project.report("--since=HEAD", "-j1")["sites"]
    assert (site["status"], site["missing"]) == ("partial", ["Sun", "More"])


@pytest.mark.parametrize(
    ("changed", "is_kept"), [("rules/judge.py", True), ("syntax/lexer.py", False)]
)
def test_only_a_change_to_the_reading_drops_the_facts(project, tmp_path, changed, is_kept):
    package = shutil.copytree(REPOSITORY / "src/enumlint", tmp_path / "installed/enumlint")
    env = {"PYTHONPATH": str(package.parent)}
    project.write({"a.cpp": DAY + name_switch("Fri", "Sat", "Sun")}).run("check", env=env)
    (package / changed).write_text((package / changed).read_text() + "# changed\n")
    done = project.run("check", env=env | {"LIBCLANG_LIBRARY_FILE": "/nowhere"})
    assert done.returncode == (0 if is_kept else 2)


def test_facts_whose_enum_has_left_the_cache_are_read_afresh(project):
    expected = project.write({"a.cpp": LACKS_SUN}).findings()
    with closing(sqlite3.connect(project.root / DATABASE)) as connection, connection:
        assert connection.execute("DELETE FROM store WHERE key LIKE '%enum-%'").rowcount == 1
    assert project.findings() == expected


def test_a_header_that_is_installed_later_is_no_longer_blamed(project, tmp_path):
    project.write({"a.cpp": "#include <sdk/day.h>\n" + name_switch("Fri", "Sat")})
    sysroot = f"--extra-arg=--sysroot={tmp_path / 'system'}"
    assert "<sdk/day.h> could not be found" in project.run("check", sysroot).stdout
    (tmp_path / "system/usr/include/sdk").mkdir(parents=True)
    (tmp_path / "system/usr/include/sdk/day.h").touch()
    assert (
        project.run("check", sysroot).stdout == project.run("check", sysroot, "--no-cache").stdout
    )


def test_what_was_remembered_of_a_folder_goes_when_it_is_marked_vendored(project):
    project.copy("lists/over_files")
    before = project.report()
    last = max(path.name for path in project.root.glob("*.cpp"))
    project.write({".gitattributes": f"{last} linguist-vendored\n"})
    assert before != project.report() == project.report("--no-cache")


TOOLS = ("SAW", "AWL", "FILE", "VICE", "DRILL")
EVERY_KIND = {
    "tool.h": f"enum tool {{ {', '.join(f'TOOL_{each}' for each in TOOLS)} }};\n"
    "extern const char *names[];\nint add(enum tool, const char *);\n",
    "names.c": '#include "tool.h"\nconst char *names[] = { "saw", "awl", "file", "vice" };\n',
    "user.c": '#include "tool.h"\nconst char *f(enum tool t) { return names[ t ]; }\n',
    "add.c": '#include "tool.h"\nvoid all(void) {\n'
    + "".join(f' add( TOOL_{each} , "{each.lower()}");\n' for each in TOOLS[:4])
    + "}\n",
    "late.c": '#include "tool.h"\nvoid late(void) { wrap( TOOL_DRILL , "drill" ); }\n',
    "tool.py": "class Tool:\n"
    + "".join(f"    {each} = {at}\n" for at, each in enumerate(TOOLS[:4])),
    "tool.rs": "#[repr(C)] enum Tool { Saw , Awl , File , Vice }\n",
}


def test_any_edit_of_a_word_gives_the_report_of_an_uncached_run(project):
    chance, seen = random.Random("edits"), set()
    project.write(EVERY_KIND).run("check")
    for path in [*EVERY_KIND] * 2:
        words = EVERY_KIND[path].split(" ")
        words[chance.randrange(len(words) // 2, len(words))] = chance.choice(["", "9", "other(1)"])
        project.write(EVERY_KIND | {path: " ".join(words)})
        cached = project.run("check", "--format=json").stdout
        assert cached == project.run("check", "--format=json", "--no-cache").stdout
        seen.add(cached)
    assert len(seen) > 5


def test_a_copy_is_paired_afresh_when_only_its_values_change(project):
    numbered = EVERY_KIND["tool.py"]
    project.write({"tool.h": EVERY_KIND["tool.h"], "tool.py": numbered.replace("= ", "= 0 / ")})
    assert project.findings() == []
    assert project.write({"tool.py": numbered}).findings() == ["tool.py copy-mismatch TOOL_DRILL"]


def test_whether_a_finding_is_fixable_follows_the_settings(project):
    switch = name_switch("Fri", "Sat", "Mon", "Odd").replace('"Odd"', '"no day at all"')
    project.write({"a.cpp": "enum class Day { Fri, Sat, Sun, Mon, Odd };\n" + switch})
    assert [each["fixable"] for each in project.report("--strict")["findings"]] == [False]
    project.write({"enumlint.toml": 'sentinels = ["Odd"]\n'})
    assert [each["fixable"] for each in project.report("--strict")["findings"]] == [True]

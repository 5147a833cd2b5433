"""`enumlint server`, as an editor sees it."""

import os
import random
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
from editor import editor_on, new_editor_on
from support import COMMAND, DAY, LACKS_SUN, Project, end_soon, name_switch

INCLUDE = '#include "day.h"\n'
WHOLE = INCLUDE + name_switch("Fri", "Sat", "Sun")
WITH_MON = DAY.replace("Sun", "Sun, Mon")
WEEK = {
    "day.h": DAY,
    "a.cpp": WHOLE,
    "b c.cpp": INCLUDE + name_switch("Fri", "Sat", "Sun", function="label"),
}
BOTH = ["a.cpp missing-case", "b c.cpp missing-case"]
PYTHON_COPY = "import enum\n\n\nclass Day(enum.IntEnum):\n    Fri = 0\n    Sat = 1\n    Sun = 2\n"


@pytest.fixture
def editor(project):
    with editor_on(project.write(WEEK).root) as opened:
        assert opened.findings() == []
        yield opened


def test_a_diagnostic_has_its_rule_range_and_related_places(project):
    with editor_on(project.write({"a.cpp": LACKS_SUN}).root) as editor:
        (diagnostic,) = editor.diagnostics()["a.cpp"]
    assert (diagnostic.source, diagnostic.code) == ("enumlint", "missing-case")
    assert str(diagnostic.range) == "2:2-2:12"
    assert [str(each.location.range.start) for each in diagnostic.related_information] == ["0:11"]


def test_an_unsaved_enumerator_shows_at_every_site_until_it_is_taken_back(editor, project):
    editor.type("day.h", WITH_MON)
    assert editor.findings() == BOTH
    (note,) = editor.diagnostics()["day.h"]
    assert note.message.startswith("2 sites lack Mon")
    assert str(note.range) == "0:32-0:35"
    editor.type("day.h", DAY)
    assert editor.diagnostics() == {}
    assert project.read("day.h") == DAY


def test_a_closed_buffer_gives_way_to_the_disk(editor):
    editor.type("day.h", WITH_MON)
    assert editor.findings() == BOTH
    editor.close("day.h")
    assert editor.diagnostics() == {}


def test_an_ignored_header_that_only_the_compile_database_leads_to_is_followed(project):
    files = {".gitignore": "made/", "made/day.h": DAY, "a.cpp": WHOLE}
    project.write({**files, "compile_flags.txt": "-Imade\n"}).commit()
    with editor_on(project.root) as editor:
        assert editor.findings() == []
        editor.type("made/day.h", WITH_MON)
        assert editor.findings() == ["a.cpp missing-case"]


def test_a_file_that_was_never_saved_is_checked(editor):
    editor.type("new.cpp", INCLUDE + name_switch("Fri", "Sat", function="title"))
    assert editor.findings() == ["new.cpp missing-case"]
    editor.close("new.cpp")
    assert editor.findings() == []


def test_a_copy_in_another_language_follows_both_sides(project):
    with editor_on(project.write({"day.h": DAY, "day.py": PYTHON_COPY}).root) as editor:
        editor.type("day.h", WITH_MON)
        assert editor.findings() == ["day.py copy-mismatch"]
        editor.type("day.py", PYTHON_COPY + "    Mon = 3\n")
        assert editor.findings() == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_action_adds_the_entry_as_fix_does(project, line_end):
    text = LACKS_SUN.replace("\n", line_end)
    with editor_on(project.write({"a.cpp": text}).root) as editor:
        editor.type("a.cpp", text)
        editor.apply(editor.actions("a.cpp", "switch")["Add Sun"])
        assert editor.findings() == []
        mended = editor.texts["a.cpp"]
    assert project.read("a.cpp") == text
    project.run("check", "--fix")
    assert mended == project.read("a.cpp") != text


def test_an_action_on_the_enumerator_mends_every_site(editor):
    editor.type("day.h", DAY.replace("Sun", "Sun, Mon, Tue"))
    editor.apply(
        editor.actions("day.h", "Mon")["Add Mon to every site that can be mended (2 sites)"]
    )
    for name in ("a.cpp", "b c.cpp"):
        assert 'case Day::Mon: return "Mon";' in editor.texts[name]
        assert "Tue" not in editor.texts[name]
    assert editor.findings() == BOTH


def test_an_ignore_holds_for_those_members_alone(editor):
    editor.type("day.h", WITH_MON)
    editor.type("a.cpp", WHOLE)
    editor.apply(editor.actions("a.cpp", "switch")["Ignore Mon here"])
    assert editor.findings() == ["b c.cpp missing-case"]
    editor.type("day.h", WITH_MON.replace("Mon", "Mon, Tue"))
    assert editor.findings() == BOTH


def test_an_entry_that_fix_would_not_write_is_not_offered(project):
    text = (
        DAY + "int f(Day d) { switch (d) { case Day::Fri: return 7; case Day::Sat: return 3; } }\n"
    )
    project.write({"a.cpp": text, "enumlint.toml": "strict = true\n"})
    with editor_on(project.root) as editor:
        editor.type("a.cpp", text)
        assert list(editor.actions("a.cpp", "switch")) == ["Ignore Sun here"]


def test_hover_says_which_sites_have_a_member(editor):
    editor.type("day.h", WITH_MON)
    editor.type("a.cpp", INCLUDE + name_switch("Fri", "Sat", "Sun", "Mon"))
    for name in ("day.h", "a.cpp"):
        lacking, handled = editor.hover(name, "Mon").split("**Handled**")
        assert "`b c.cpp:3`" in lacking.split("**Lacking, and reported**")[1]
        assert "`a.cpp:3`" in handled
    assert editor.hover("a.cpp", "return") is None


def test_it_finds_the_root_and_its_baseline_from_a_folder_below(project):
    project.write({"src/a.cpp": LACKS_SUN, "enumlint.toml": 'baseline = "known.json"\n'})
    project.run("check", "--update-baseline")
    with editor_on(project.root / "src") as editor:
        assert editor.findings() == []
        editor.type("a.cpp", LACKS_SUN.replace(DAY, WITH_MON))
        (found,) = [each for each in editor.diagnostics()["a.cpp"] if each.code]
        assert "lacks Mon;" in found.message


def test_it_follows_a_switch_of_branch_and_a_new_file(project):
    project.write(WEEK).commit().git("checkout", "--quiet", "-b", "monday")
    project.write({"day.h": WITH_MON}).commit()
    with editor_on(project.root) as editor:
        assert editor.findings() == BOTH
        project.git("checkout", "--quiet", "main")
        assert editor.wait_for([]) == []
        project.write({"new.cpp": INCLUDE + name_switch("Fri", "Sat", function="title")})
        assert editor.wait_for(["new.cpp missing-case"]) == ["new.cpp missing-case"]


def test_it_outlives_a_broken_configuration_and_follows_the_mended_one(editor, project):
    editor.type("day.h", WITH_MON)
    assert editor.findings() == BOTH
    project.write({"enumlint.toml": "exclude = [\n"})
    assert editor.wait_for([]) == []
    assert "enumlint.toml" in editor.client.messages[-1].message
    project.write({"enumlint.toml": 'exclude = ["a.cpp"]\n'})
    assert editor.wait_for(BOTH[1:]) == BOTH[1:]


def test_half_typed_code_brings_no_flood(editor):
    for name, whole, place, typed in (
        ("day.h", DAY, "Sat", "Mon = (1 << 3), "),
        ("a.cpp", WHOLE, "default", 'case Day::Mon: { return "Mon"; } '),
    ):
        for length in range(len(typed)):
            editor.type(name, whole.replace(place, typed[:length] + "\n" + place))
            assert set(editor.findings()) <= {*BOTH, "a.cpp stale-entry"}, typed[:length]
        editor.type(name, whole)
    assert editor.diagnostics() == {}


def test_a_file_that_crashes_the_parser_costs_that_file(editor):
    editor.type("day.h", WITH_MON)
    editor.type("a.cpp", WHOLE.replace("switch (d)", f"switch ({'!' * 200_000}d)"))
    assert editor.findings() == ["a.cpp unchecked-site", "b c.cpp missing-case"]
    editor.type("a.cpp", WHOLE)
    assert editor.findings() == BOTH


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 17), ("utf-16", 13), ("utf-32", 12)])
def test_columns_are_in_the_unit_that_the_client_asks_for(project, encoding, column):
    text = LACKS_SUN.replace("  switch", "  /* 日 😀 */ switch")
    with new_editor_on(project.write({"a.cpp": text}).root, encoding) as editor:
        assert editor.capabilities.position_encoding == encoding
        (diagnostic,) = editor.diagnostics()["a.cpp"]
        assert str(diagnostic.range.start) == f"2:{column}"


def test_the_first_scan_shows_progress(project):
    with new_editor_on(project.write(WEEK).root) as editor:
        editor.diagnostics()
    (reports,) = editor.client.progress_reports.values()
    assert (reports[0].kind, reports[-1].kind) == ("begin", "end")


def test_it_offers_nothing_that_is_clangds_to_offer(editor):
    offered = {name for name in dir(editor.capabilities) if name.endswith("_provider")}
    assert {name for name in offered if getattr(editor.capabilities, name)} == {
        "code_action_provider",
        "execute_command_provider",
        "hover_provider",
    }
    assert not editor.capabilities.execute_command_provider.commands


def test_it_ends_well_after_a_shutdown(project):
    with new_editor_on(project.write(WEEK).root) as editor:
        editor.diagnostics()
    assert editor.process.returncode == 0


def test_it_ends_when_its_input_does():
    assert subprocess.run([*COMMAND, "server"], input=b"", timeout=120).returncode == 1


def test_it_ends_with_a_client_that_leaves_the_pipe_open(project):
    client = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with new_editor_on(project.write(WEEK).root, process_id=client.pid) as editor:
        editor.diagnostics()
        client.communicate(b"\n")
        assert editor.run(editor.process.wait()) == 1


def test_check_imports_none_of_the_server(project):
    imports = project.write(WEEK).run("check", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "enumlint.check" in imports
    assert not re.search("pygls|lsprotocol|enumlint.server", imports)


def test_help_imports_no_reader(project):
    imports = project.run("check", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "enumlint.cli.options" in imports
    assert "enumlint.syntax" not in imports


def random_text(name, chance):
    days = ["Fri", "Sat", "Sun", *chance.sample(["Mon", "Tue", "Wed"], chance.randrange(3))]
    start = "\n" * chance.randrange(3)
    if name == "day.h":
        return start + f"enum class Day {{ {', '.join(days)} }};\n"
    if name == "day.py":
        return PYTHON_COPY + "".join(f"    {day} = {3 + n}\n" for n, day in enumerate(days[3:]))
    switch = name_switch(*days[chance.randrange(2) :], function=name[0])
    return start + INCLUDE + chance.choice([switch, f"#ifdef NAMES\n{switch}#endif\n", ""])


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_give_what_check_gives_on_the_same_text(project, tmp_path, seed):
    chance, saved = random.Random(seed), WEEK | {"day.py": PYTHON_COPY}
    twin, seen = Project(tmp_path / "twin"), set()
    with editor_on(project.write(saved).root) as editor:
        for _ in range(8):
            for name in chance.choices(list(saved), k=3):
                if name in editor.texts and chance.random() < 0.2:
                    editor.close(name)
                else:
                    editor.type(name, random_text(name, chance))
            shown = {
                (name, each.range.start.line + 1, each.code, each.message)
                for name, diagnostics in editor.diagnostics().items()
                for each in diagnostics
                if each.code
            }
            assert shown == {
                (
                    each["path"],
                    each["line"],
                    each["rule"],
                    "\n".join([each["message"], *each["notes"]]),
                )
                for each in twin.write(saved | editor.texts).report("--no-cache")["findings"]
            }
            seen |= shown
    assert {rule for _, _, rule, _ in seen} >= {"missing-case", "copy-mismatch"}


def family_of(process):
    """The server and its workers. It also starts git now and then, but that soon ends."""
    server = psutil.Process(process)
    earlier = server.children()
    time.sleep(0.5)
    return [process, *(each.pid for each in server.children() if each in earlier)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_outlives_its_workers(editor):
    workers = family_of(editor.process.pid)[1:]
    for worker in workers:
        os.kill(worker, signal.SIGKILL)
    assert workers
    assert end_soon(workers)
    editor.type("day.h", WITH_MON)
    assert editor.findings() == BOTH

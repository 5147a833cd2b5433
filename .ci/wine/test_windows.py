"""enumlint.exe under Wine, where the drive Z: is the root of the Linux file system."""

import json
import os
import shutil
from pathlib import Path

from support import DAY, LACKS_SUN, Project, name_switch

WHOLE = '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")
WITH_MON = DAY.replace("Sun", "Sun, Mon")
OLD_GAP = LACKS_SUN.replace("Day", "Eve").replace("Fri", "Thu")


def crlf(text):
    return text.replace("\n", "\r\n")


def test_check_finds_what_it_finds_on_linux_with_a_cold_and_a_warm_cache(project):
    project.copy("example").write({"größe/日.cpp": LACKS_SUN})
    expected = Project(project.root).report("--no-cache")["findings"]
    assert len(expected) > 1
    assert project.report()["findings"] == project.report()["findings"] == expected


def test_fix_keeps_the_line_ends(project):
    assert project.write({"src/a.cpp": crlf(LACKS_SUN)}).findings("--fix", "src\\a.cpp") == []
    assert project.read("src/a.cpp") == crlf(DAY + name_switch("Fri", "Sat", "Sun"))


def test_since_with_a_checkout_that_has_crlf(project):
    files = {"src/day.h": DAY, "src/a.cpp": WHOLE, "old.cpp": OLD_GAP}
    project.write(files).commit()
    files["src/day.h"] = WITH_MON
    project.write({name: crlf(text) for name, text in files.items()})
    assert project.findings("--since=HEAD") == ["src/a.cpp missing-case Mon"]


def test_a_baseline_is_the_same_as_on_linux_and_guards(project):
    project.write({"src/day.h": DAY, "src/a.cpp": WHOLE, "old.cpp": OLD_GAP})
    assert project.run("check", "--baseline=b.json", "--update-baseline").returncode == 0
    Project(project.root).run("check", "--baseline=linux.json", "--update-baseline", "--no-cache")
    assert project.read("b.json") == project.read("linux.json")
    project.write({"src/day.h": WITH_MON})
    assert project.findings("--baseline=b.json") == ["src/a.cpp missing-case Mon"]


def test_a_database_with_a_lower_case_drive_and_a_header_on_another(project):
    Project(Path(os.environ["WINEPREFIX"], "drive_c/sdk")).write(
        {"day.h": "#ifdef LONG\n" + WITH_MON + "#else\n" + DAY + "#endif\n"}
    )
    folder = "z:" + str(project.root).replace("/", "\\")
    command = r'cl.exe /c /Fo"x64\Debug\\" /D LONG /I"C:\sdk" a.cpp'
    entry = {"directory": folder, "file": f"{folder}\\a.cpp", "command": command}
    project.write({"a.cpp": WHOLE, "compile_commands.json": json.dumps([entry])})
    (finding,) = project.report(folder)["findings"]
    assert (finding["path"], finding["enumerators"]) == ("a.cpp", ["Mon"])
    assert finding["related"][0]["path"] == "C:/sdk/day.h"


def test_a_buffer_and_an_answer_that_are_larger_than_a_pipe(project):
    many = "".join(name_switch("Fri", "Sat", function=f"name{n}") for n in range(200))
    project.write({"a.cpp": ""})
    assert len(project.findings("--stdin-filename=a.cpp", stdin=DAY + many)) == 200


def test_wildcards_are_expanded_in_paths_and_not_in_patterns(project):
    project.write(dict.fromkeys(["a.cpp", "b.cpp", "old1.cpp", "old2.cpp", "c.h"], LACKS_SUN))
    found = project.findings("--exclude", "old*", "*.cpp")
    assert found == ["a.cpp missing-case Sun", "b.cpp missing-case Sun"]


def test_a_git_exe_in_the_project_is_not_taken_for_git(project):
    project.write({"a.cpp": LACKS_SUN}).commit()
    shutil.copy(Path(os.environ["WINDOWS_PYTHON"], "enumlint.exe"), project.root / "git.exe")
    assert project.findings("--since=HEAD") == []


def test_the_server_guards_and_fixes_with_real_workers(project, open_editor):
    project.write({"src/day.h": crlf(DAY), "src/a.cpp": crlf(WHOLE)}).commit()
    with open_editor(project.root) as editor:
        editor.type("src/day.h", crlf(WITH_MON))
        (diagnostic,) = editor.diagnostics()["src/a.cpp"]
        assert "accept this with --add-ignores" in diagnostic.message
        editor.apply(*editor.actions("src/day.h", "Mon").values())
        assert editor.findings() == []
        assert crlf('case Day::Mon: return "Mon";\n') in editor.texts["src/a.cpp"]
    assert editor.process.returncode == 0

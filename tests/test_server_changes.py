"""The server's guard, its folders, and edits that must fit the editor's text."""

import json
import subprocess

import pytest
from editor import editor_on, new_editor_on
from support import COMMAND, DAY, LACKS_SUN, Project, name_switch
from test_server import BOTH, INCLUDE, WEEK, WHOLE, WITH_MON

# Only the guard reports this one.
HOURS = INCLUDE + (
    "int hours(Day d) {\n  switch (d) {\n    case Day::Fri: return 8;\n"
    "    case Day::Sat: return 4;\n    case Day::Sun: return 1;\n    default: return 0;\n  }\n}\n"
)
GUARDED = {"day.h": DAY, "hours.cpp": HOURS}
LACKS = ["hours.cpp missing-case"]


def test_unsaved_text_is_guarded_as_check_guards_it(project):
    with editor_on(project.write(GUARDED).commit().root) as editor:
        editor.type("day.h", WITH_MON)
        (shown,) = editor.diagnostics()["hours.cpp"]
    (reported,) = project.write({"day.h": WITH_MON}).report()["findings"]
    assert shown.message.splitlines() == [reported["message"], *reported["notes"]]
    assert project.findings("--no-guard") == []


def test_it_follows_a_commit_in_a_linked_worktree(project, tmp_path):
    project.write(GUARDED).commit().git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked").write({"day.h": WITH_MON})
    with editor_on(linked.root) as editor:
        assert editor.findings() == LACKS
        linked.git("commit", "--quiet", "--all", "--message=Monday")
        assert editor.wait_for([]) == []


def test_it_compares_with_the_configured_ref(project):
    files = GUARDED | {
        "enumlint.toml": 'since = "main"\n',
        "old.cpp": LACKS_SUN.replace("Day", "X"),
    }
    project.write(files).commit().git("checkout", "--quiet", "-b", "monday")
    with editor_on(project.write({"day.h": WITH_MON}).commit().root) as editor:
        assert editor.findings() == LACKS


def test_a_suggestion_is_a_hint_and_is_in_the_hover_until_it_is_followed(project):
    colours, listed = "enum class Hue { Amber, Coral, Ivory, Olive };\n", "Amber Coral Ivory Olive"
    project.write({"hue.h": colours, "hues.txt": listed.replace(" ", "\n") + "\n"}).commit()
    with editor_on(project.root) as editor:
        editor.type("hue.h", colours.replace("Olive", "Olive, Slate"))
        (hint,) = editor.diagnostics()["hues.txt"]
        assert (hint.severity, "Slate" in hint.message) == (4, True)
        assert "**Suggestions** (1)\n- `hues.txt:" in editor.hover("hue.h", "Slate")
        assert editor.hover("hue.h", "Olive") is None
        editor.type("hues.txt", project.read("hues.txt") + "Slate\n")
        assert editor.diagnostics() == {}


def test_an_edit_names_the_version_of_each_open_file(project):
    with editor_on(project.write(WEEK).root) as editor:
        editor.type("day.h", WITH_MON)
        editor.type("a.cpp", WHOLE)
        (action,) = editor.actions("day.h", "Mon").values()
    assert [each.text_document.version for each in action.edit.document_changes] == [2, None]


def test_a_plain_client_gets_plain_text_and_plain_edits(project):
    with new_editor_on(project.write(WEEK).root, is_modern=False) as editor:
        editor.type("day.h", WITH_MON)
        assert "Lacking, and reported (2)\n- name, switch at a.cpp:3" in editor.hover(
            "day.h", "Mon"
        )
        (action,) = editor.actions("day.h", "Mon").values()
    assert (len(action.edit.changes), action.edit.document_changes) == (2, None)


def test_no_edit_goes_into_text_that_was_not_checked(project):
    with editor_on(project.write(WEEK).root) as editor:
        editor.type("day.h", WITH_MON)
        editor.type("a.cpp", WHOLE.replace(INCLUDE, INCLUDE + "void half() { say(\n"))
        assert editor.findings() == BOTH
        assert list(editor.actions("day.h", "Mon")) == [
            "Add Mon to every site that can be mended (1 site)"
        ]
        editor.type("a.cpp", WHOLE + "void half() {")
        assert editor.actions("a.cpp", "switch") == {}


def test_branches_that_open_the_same_bracket_are_not_half_typed(project):
    branches = "#ifdef WIDE\nvoid f(long) {\n#else\nvoid f(int) {\n#endif\n}\n"
    with editor_on(project.write(WEEK).root) as editor:
        editor.type("a.cpp", INCLUDE + branches + name_switch("Fri", "Sat"))
        assert editor.findings() == BOTH[:1]


@pytest.mark.parametrize("flag", ["-I", "-iquote"])
def test_a_header_that_the_build_makes_later_is_noticed(project, flag):
    files = {".gitignore": "made/", "compile_flags.txt": f"{flag}made\n", "a.cpp": WHOLE}
    with editor_on(project.write(files).commit().root) as editor:
        assert editor.findings() == ["a.cpp unchecked-site"]
        project.write({"made/day.h": WITH_MON})
        assert editor.wait_for(BOTH[:1]) == BOTH[:1]


def test_folders_come_and_go_and_may_overlap(project, tmp_path):
    Project(tmp_path / "second").write({"b.cpp": LACKS_SUN})
    own = ["src/a.cpp missing-case"]
    both = ["../second/b.cpp missing-case", *own]
    with new_editor_on(project.write({"src/a.cpp": LACKS_SUN}).commit().root) as editor:
        editor.change_folders(added=["src", "../second"])
        assert editor.wait_for(both) == both
        editor.change_folders(removed=[".", "../second"])
        assert editor.wait_for(own) == own


def test_without_a_folder_only_the_open_files_are_checked(project):
    project.write({**WEEK, "day.h": WITH_MON})
    with new_editor_on(project.root, is_open=False) as editor:
        assert editor.findings() == []
        editor.type("a.cpp", WHOLE)
        assert editor.findings() == BOTH[:1]
        editor.type("b c.cpp", WEEK["b c.cpp"])
        assert editor.findings() == BOTH
        editor.close("a.cpp")
        assert editor.findings() == BOTH[1:]
        editor.close("b c.cpp")
        assert editor.findings() == []
    assert not (project.root / ".enumlint_cache").exists()


def test_a_request_after_shutdown_is_refused():
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"id": 3, "method": "shutdown"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **each}).encode() for each in messages)
    sent = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(each), each) for each in bodies)
    replies = subprocess.run([*COMMAND, "server"], input=sent, capture_output=True, timeout=120)
    last = json.loads(replies.stdout.rpartition(b"\r\n\r\n")[2])
    assert (last["id"], last["error"]["code"]) == (3, -32600)

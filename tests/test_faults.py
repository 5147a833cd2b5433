"""A hostile file costs only itself, and a run can always be stopped."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from support import COMMAND, DAY, LACKS_SUN, end_soon, is_running, name_switch

from enumlint.guard.run import run_check
from enumlint.model.settings import Settings
from enumlint.report.coverage.gathering import gather

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or RLIMIT_DATA")


def doubling(first, times):
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(times))
    return f"#define M0 {first}\n{macros}{DAY}void f(Day d) {{ switch (d) {{ M{times} }} }}\n"


ENDLESS = doubling("", 60)  # expands to nothing, so it takes time and no memory


def beside_a_real_gap(project, **files):
    """The message for a.cpp; b.cpp must be reported as ever."""
    *others, last = project.write({**files, "b.cpp": LACKS_SUN}).report()["findings"]
    assert (last["path"], last["enumerators"]) == ("b.cpp", ["Sun"])
    return " ".join(f"{each['message']} [{each['rule']}]" for each in others)


@on_linux
def test_a_macro_that_exhausts_memory(project):
    message = beside_a_real_gap(project, **{"a.cpp": doubling("case Day::Fri: ;", 40)})
    assert "memory" in message
    assert message.endswith("[unchecked-site]")


def test_a_parse_that_never_ends(project):
    project.write({"a.cpp": ENDLESS, "b.cpp": LACKS_SUN})
    with project.workspace(Settings(jobs=1), seconds_per_file=3) as workspace:
        first, second = run_check(workspace).findings()
    assert "over the limit of 3 seconds" in first.message
    assert second.enumerators == ("Sun",)


@on_linux
@pytest.mark.parametrize(("pause", "message"), [(1.5, "lacks Sun"), (60, "seconds on the clock")])
def test_a_worker_that_gets_no_cpu_has_a_looser_limit(project, pause, message):
    project.write({"a.cpp": DAY + name_switch("Fri", "Sat", "Sun")})
    with project.workspace(Settings(no_cache=True, jobs=1), seconds_per_file=1) as workspace:
        run_check(workspace)
        (worker,) = multiprocessing.active_children()
        os.kill(worker.pid, signal.SIGSTOP)
        waking = threading.Timer(pause, os.kill, [worker.pid, signal.SIGCONT])
        waking.start()
        workspace.edit({"a.cpp": LACKS_SUN.encode()})
        (finding,) = run_check(workspace).findings()
        waking.cancel()
    assert message in finding.message


TOO_DEEP = "{" * 300 + " @ " + "}" * 300


def test_a_file_that_indexes_an_array_and_cannot_be_read_leaves_the_array_unchecked(project):
    project.write(
        {
            "costs.h": DAY + "const int costs[] = {1, 2};",
            "user.cpp": '#include "costs.h"\nvoid f(Day d) ' + TOO_DEEP.replace("@", "costs[d];"),
        }
    )
    (finding,) = project.report("costs.h")["findings"]
    assert (finding["rule"], finding["site"]) == ("unchecked-site", "costs")
    assert "user.cpp indexes it, and could not be read: it nests brackets" in finding["message"]


def test_a_binding_that_cannot_be_read_leaves_its_stub_unchecked(project):
    binding = 'py::enum_<Day>(m, "Day").value("Fri", Day::Fri);'
    project.write(
        {
            "bind.cpp": f"{DAY}void f(M m) " + TOO_DEEP.replace("@", binding),
            "m.pyi": "class Day(Enum):\n    Fri = 0\nclass Other(Enum):\n    A = 0\n",
        }
    )
    (finding,) = project.report("m.pyi")["findings"]
    assert "stub Day was not checked: bind.cpp may bind it, and could not" in finding["message"]


def test_a_key_that_cannot_be_read_leaves_its_call_unchecked(project):
    key = "ASCENDC_TPL_ARGS_DECL(Op, " + TOO_DEEP + ");"
    project.write({"key.h": key, "a.cpp": '#include "key.h"\nauto k = GET_TPL_TILING_KEY(1);'})
    (finding,) = project.report("a.cpp")["findings"]
    assert "key.h may declare its key, and could not be read" in finding["message"]


def test_coverage_lists_a_file_whose_enums_cannot_be_read(project):
    project.write({"a.h": doubling("", 60).partition("enum")[0] + "enum E { A M60 };"})
    with project.workspace(seconds_per_file=2) as workspace:
        ((place, _, reason),) = gather(workspace).unchecked
    assert (place.path, reason.partition(":")[0]) == ("a.h", "its enums were not read")


def test_large_jobs_and_large_answers_do_not_block_each_other(project):
    names = [f"D{number}" for number in range(1200)]
    source = f"enum class Day {{ {', '.join(names)} }};\n" + name_switch(*names)
    folders = [f"-Ilibraries/component_{number}/include/{'nested/' * 20}" for number in range(800)]
    files = {f"{number}.cpp": source for number in range(9)}
    commands = [{"directory": ".", "file": name, "arguments": ["c++", *folders]} for name in files]
    project.write({**files, "compile_commands.json": json.dumps(commands)})
    assert len(project.report("-j1")["sites"]) == 9


def test_verbose_shows_the_traceback_of_a_worker(project):
    sabotage = "import ast\nast.iter_child_nodes = lambda node: 1 / 0\n"
    project.write({"a.cpp": LACKS_SUN, "m.pyi": "class A: ...", "sitecustomize.py": sabotage})
    env = {**os.environ, "PYTHONPATH": str(project.root)}
    quiet, verbose = (
        subprocess.run(
            [*COMMAND, "check", *flags], cwd=project.root, env=env, capture_output=True, text=True
        )
        for flags in ([], ["--verbose"])
    )
    assert "ZeroDivisionError" in quiet.stdout
    assert ("Traceback" in quiet.stderr, "Traceback" in verbose.stderr) == (False, True)


def test_ten_thousand_nested_braces(project):
    nested = f"{DAY}void f(Day d) {'{' * 10_000} switch (d) {{ case Day::Fri: ; }} {'}' * 10_000}"
    assert "256 deep [unchecked-site]" in beside_a_real_gap(project, **{"a.cpp": nested})


def test_a_source_over_the_size_limit(project):
    with open(project.root / "a.cpp", "wb") as file:
        file.truncate(200 * 2**20)
    assert "over the limit of 32 MiB [unchecked-site]" in beside_a_real_gap(project)


def test_a_fifo_is_never_opened(project):
    os.mkfifo(project.root / "a.h")
    message = beside_a_real_gap(
        project, **{"a.cpp": '#include "a.h"\n#include "/dev/zero"\n' + LACKS_SUN}
    )
    assert "lacks Sun" in message
    assert "not a regular file [unchecked-site]" in message


def test_symlinks_loop_dangle_and_alias(project):
    (project.root / "loop").symlink_to(".")
    (project.root / "a.h").symlink_to("a.h")
    (project.root / "alias.cpp").symlink_to("b.cpp")
    assert beside_a_real_gap(project).count("[") == 1


def test_a_header_is_found_through_a_symlinked_folder(project):
    project.write({"src/day.h": DAY, "a.cpp": "#include <cal/day.h>\n" + name_switch("Fri", "Sat")})
    (project.root / "cal").symlink_to("src")
    assert project.findings() == ["a.cpp missing-case Sun"]


def start_with_a_busy_worker(project, **streams):
    project.write({"a.cpp": ENDLESS, "b.cpp": LACKS_SUN})
    run = subprocess.Popen(
        [*COMMAND, "check", "-j2"],
        cwd=project.root,
        stderr=subprocess.PIPE,
        # A shell's background job inherits an ignored Ctrl-C, and the tests may be one.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **streams,
    )
    children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
    while run.poll() is None and not (workers := children.read_text().split()):
        time.sleep(0.02)
    return run, workers


@on_linux
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_leaves_no_traceback_and_no_worker(project, sent, code):
    run, workers = start_with_a_busy_worker(project)
    run.send_signal(sent)
    assert (run.wait(), run.stderr.read().strip()) == (code, b"")
    assert end_soon(workers)


@on_linux
def test_a_closed_pipe_ends_the_run(project):
    run, workers = start_with_a_busy_worker(project, stdout=subprocess.PIPE)
    run.stdout.close()
    assert (run.wait(), run.stderr.read()) == (141, b"")
    assert not any(map(is_running, workers))


def test_a_scope_that_a_header_leaves_open_does_not_take_in_later_files(project):
    header = '#pragma once\n#include "sdk/scopes.h"\nnamespace tile {\nint size();\nSDK_END_SCOPE\n'
    project.write({"open.h": header, "a.cpp": '#include "open.h"\n' + LACKS_SUN})
    assert [finding["enum"] for finding in project.report()["findings"]] == ["Day"]


def test_sites_of_an_enum_without_members_are_complete(project):
    source = """enum class Id : int {};
    int f(Id id) { switch (id) { case Id(1): return 1; case Id(2): return 2; default: return 0; } }
    int g(Id id) { switch (id) { case Id{1}: return 1; } return 0; }
    """
    report = project.write({"a.cpp": source}).report()
    assert {each["status"] for each in report["sites"]} == {"complete"}


def test_a_checked_file_with_a_standard_modules_name_is_not_run(project):
    trap = "open('ran', 'w')\n"
    project.write({"a.cpp": LACKS_SUN, "enum.py": trap, "click.py": trap, "signal.py": trap})
    assert project.findings() == ["a.cpp missing-case Sun"]
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("is_in_git", [False, True])
def test_what_editors_leave_beside_a_source_is_no_source(project, is_in_git):
    project.write({"a.cpp": "int a;\n"})
    if is_in_git:
        project.commit()
    project.write({"._a.cpp": b"\0\5\x16\7"})
    (project.root / ".#a.cpp").symlink_to("someone@host.1:2")
    assert project.findings() == []

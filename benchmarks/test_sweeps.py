"""The tests that take too long for every run: `pytest benchmarks/test_sweeps.py`."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pybind11
import pytest
import test_lazy_reading
import test_properties
from editor import new_editor_on
from support import LACKS_SUN, Project, name_switch
from test_binding_libraries import PYBIND11, PYTHON_HEADERS
from test_server import family_of


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project")


@pytest.mark.parametrize("name", test_properties.ALL_SHAPES)
def test_the_cut_members_of_many_programs(project, name):
    test_properties.test_exactly_the_cut_members_are_reported_or_the_site_is_unchecked(
        project, name, count=40
    )


def test_every_combination_of_macros_in_many_programs(project):
    test_properties.test_one_run_finds_what_every_combination_of_macros_finds(project, count=30)


@pytest.mark.parametrize("seed", range(4, 24))
def test_many_changes_against_reading_every_file(project, seed):
    test_lazy_reading.test_it_finds_the_same_as_reading_every_file_in_both_states(project, seed)


def megabytes_used_by(process):
    return sum(psutil.Process(each).memory_info().rss for each in family_of(process)) / 10**6


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_flat_over_a_thousand_edits(project):
    padding = "".join(f"int function{number}(int argument);\n" for number in range(100))
    with new_editor_on(project.write({"a.cpp": LACKS_SUN}).root) as editor:
        used = []
        for number in range(1301):
            editor.type("a.cpp", LACKS_SUN.replace("Sun", f"Sun{number}") + padding)
            assert f"Sun{number}" in editor.diagnostics()["a.cpp"][0].message
            if number in (300, 1300):
                used.append(megabytes_used_by(editor.process.pid))
    assert used[1] - used[0] < 10


@pytest.mark.skipif(
    sys.platform != "linux"
    or not shutil.which("c++")
    or not Path(PYTHON_HEADERS, "Python.h").exists(),
    reason="needs a C++ compiler and Python's headers",
)
def test_a_reported_gap_fails_in_python_and_the_fix_mends_it(project):
    def call_best():
        flags = [
            "-std=c++17",
            "-shared",
            "-fPIC",
            f"-I{pybind11.get_include()}",
            f"-I{PYTHON_HEADERS}",
        ]
        subprocess.run(["c++", *flags, "a.cpp", "-o", "codec.so"], cwd=project.root, check=True)
        command = [sys.executable, "-c", "import codec; print(codec.best())"]
        return subprocess.run(command, cwd=project.root, capture_output=True, text=True)

    project.write({"a.cpp": PYBIND11})
    assert "ValueError" in call_best().stderr
    assert project.run("check", "--fix").returncode == 0
    assert call_best().stdout == "Codec.Zstd\n"


def test_an_enum_of_twenty_thousand_members(project):
    names = [f"D{number}" for number in range(20_000)]
    source = f"enum class Day {{ {', '.join(names)} }};\n" + name_switch(*names[:-1])
    (line,) = project.write({"a.cpp": source}).run("check", "--format=concise").stdout.splitlines()
    assert line.startswith("a.cpp:") and "lacks D19999;" in line and "[missing-case]" in line

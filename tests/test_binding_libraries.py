"""Bindings are read the same with the real libraries' headers as without them."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import nanobind
import pybind11
import pytest

PYTHON_HEADERS = sysconfig.get_path("include")
CODEC = "enum class Codec { Raw, Gzip, Zstd };\n"
VALUES = '.value("Raw", Codec::Raw).value("Gzip", Codec::Gzip)'
PYBIND11 = f"""#include <pybind11/native_enum.h>
#include <pybind11/pybind11.h>
{CODEC}PYBIND11_MODULE(codec, m) {{
  pybind11::native_enum<Codec>(m, "Codec", "enum.Enum"){VALUES}.finalize();
  m.def("best", [] {{ return Codec::Zstd; }});
}}"""
NANOBIND = f"""#include <nanobind/nanobind.h>
{CODEC}NB_MODULE(codec, m) {{ nanobind::enum_<Codec>(m, "Codec"){VALUES}; }}"""


@pytest.mark.parametrize(
    ("source", "headers"),
    [(PYBIND11, pybind11.get_include()), (NANOBIND, nanobind.include_dir())],
    ids=["pybind11", "nanobind"],
)
def test_installed_vendored_or_absent(project, source, headers):
    expected = ["a.cpp missing-binding Zstd"]
    assert project.write({"a.cpp": source}).findings() == expected
    assert project.findings("-I", headers, "-I", PYTHON_HEADERS) == expected
    shutil.copytree(headers, project.root / "third_party")
    assert project.findings() == expected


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

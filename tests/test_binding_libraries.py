"""Bindings are read the same with the real libraries' headers as without them."""

import shutil
import sysconfig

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

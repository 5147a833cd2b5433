import json

import pytest

SOURCE = """
#include "config.h"
enum class Dev { Cpu,
#if GPU && HAS_CONFIG
  Gpu,
#endif
};
void f(Dev d) { switch (d) { case Dev::Cpu: ; } }
"""


def with_database(project, place="build", **command):
    entry = {"directory": str(project.root / "build"), "file": "../src/dev.cpp", **command}
    return project.write(
        {
            ".gitignore": "build/\n",
            "src/dev.cpp": SOURCE,
            "build/gen dir/config.h": "#define HAS_CONFIG 1\n",
            "build/flags.rsp": '-DGPU=1 -I"gen dir"',
            f"{place}/compile_commands.json": json.dumps([entry]),
        }
    )


@pytest.mark.parametrize(
    "command",
    [
        {"command": 'g++ -DGPU -I"gen dir" -std=gnu++17 -Wlogical-op -Werror -MF d.d -c x.cpp'},
        {"arguments": ["ccache", "clang++", "-D", "GPU=1", "-isystem", "gen dir", "-c", "x.cpp"]},
        {"command": r'C:\VS\bin\cl.exe /TP /DGPU /I".\gen dir" /std:c++17 /Fo:o /c x.cpp'},
        {"command": "c++ @flags.rsp -c x.cpp"},
    ],
)
def test_flags_of_each_compiler_decide_the_configuration(project, command):
    assert with_database(project, **command).findings() == ["src/dev.cpp missing-case Gpu"]


def test_a_database_elsewhere_is_used_only_when_named(project):
    with_database(project, place="out", command='c++ -DGPU -I"gen dir"')
    assert project.findings() == []
    assert project.findings("-p", "out") == ["src/dev.cpp missing-case Gpu"]


def test_nothing_named_in_a_database_is_run_or_written(project):
    compiler = project.root / "cc"
    project.write({"cc": f"#!/bin/sh\ntouch {project.root}/ran\n"})
    compiler.chmod(0o755)
    flags = f"-fplugin={compiler} -Xclang -load -Xclang {compiler} -MD -MF {project.root}/ran"
    with_database(project, command=f'{compiler} -DGPU -I"gen dir" {flags}')
    assert project.findings() == ["src/dev.cpp missing-case Gpu"]
    assert not (project.root / "ran").exists()


def test_an_extra_argument_that_is_dropped_is_said_to_be(project):
    done = project.write({"a.cpp": SOURCE}).run("check", "--extra-arg=-fplugin=x.so")
    assert "ignoring -fplugin=x.so" in done.stderr


@pytest.mark.parametrize(
    "text", ["[{", "{}", '[{"file": "a.cpp"}]', '[{"file": "a", "directory": "."}]']
)
def test_a_broken_database_is_refused(project, text):
    project.write({"compile_commands.json": text, "a.cpp": SOURCE})
    assert "compile_commands.json" in project.error("check")

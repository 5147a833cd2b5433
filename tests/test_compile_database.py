import json

import pytest
from support import DAY, LACKS_SUN, name_switch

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
            "build/outer.rsp": "@outer.rsp @flags.rsp",
            "build/wide.rsp": '/DGPU\r\n/I"gen dir"'.encode("utf-16"),
            "build/gpu.h": "#define GPU 1\n",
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
        {"command": "c++ @outer.rsp -c x.cpp"},
        {"command": "cl @wide.rsp /c x.cpp"},
        {"command": r'cl.exe /c /Fo"x64\Debug\\" /D GPU /I"gen dir" /Fd"x64\Debug\v.pdb" x.cpp'},
        {"command": r"""C:\Program Files\VS\CL.exe /Fo:it's /DGPU#1 /I"gen dir" x.cpp"""},
        {"command": 'C:/mingw/bin/g++ -DGPU -I"gen dir" -o x.exe x.cpp'},
        {"command": 'clang-cl-17 /DGPU /imsvc "gen dir" /c x.cpp'},
        {"command": 'icx-cl.exe /clang:-DGPU /I"gen dir" /c x.cpp'},
        {"command": "nvcc --options-file flags.rsp -x cu -c x.cpp"},
        {"command": 'nvcc -DOTHER,GPU=1 -I "absent,gen dir" -c x.cpp'},
        {"command": "nvcc -optf=absent.rsp,flags.rsp -c x.cpp"},
        {"command": 'nvcc -Xcompiler=-fPIC,-DGPU -isystem="gen dir" -c x.cpp'},
        {"command": 'g++ -Wp,-DGPU,-DOTHER -idirafter "gen dir" -c x.cpp'},
        {"command": 'g++ --include=gpu.h -iquote "gen dir" -c x.cpp'},
        {"command": 'g++ -DGPU --sysroot=. -I"=/gen dir" -c x.cpp'},
        {"command": 'clang++ -DGPU -I"gen dir" -Xclang -target-feature -Xclang +avx -c x.cpp'},
    ],
)
def test_flags_of_each_compiler_decide_the_configuration(project, command):
    assert with_database(project, **command).findings() == ["src/dev.cpp missing-case Gpu"]


def compiled_with(project, command, source):
    entry = {"directory": str(project.root), "file": "a.cpp", "command": f"{command} -c a.cpp"}
    return project.write({"a.cpp": source, "compile_commands.json": json.dumps([entry])})


@pytest.mark.parametrize(
    ("compiler", "macro"),
    [
        ("arm-none-eabi-g++", "__arm__"),
        ("/opt/bin/riscv64-unknown-elf-gcc-13", "__riscv"),
        ("ccache x86_64-w64-mingw32-g++-posix", "_WIN32"),
        ("clang-cl", "_MSC_VER"),
        ("arm-none-eabi-clang++ --target=aarch64-none-elf", "__aarch64__"),
        ("xtensa-esp32-elf-g++", "__cplusplus"),
    ],
)
def test_a_compilers_name_sets_the_target(project, compiler, macro):
    compiled_with(project, compiler, f"#ifdef {macro}\n{LACKS_SUN}#endif\n")
    assert project.findings() == ["a.cpp missing-case Sun"]


@pytest.mark.parametrize(
    ("flags", "header"),
    [
        ("-I wrong -iquote right", '"day.h"'),
        ("-iquote wrong -I right", "<day.h>"),
        ("-isystem wrong -I right", "<day.h>"),
        ("-idirafter wrong -isystem right", "<day.h>"),
    ],
)
def test_folders_are_searched_in_the_compilers_order(project, flags, header):
    project.write({"right/day.h": DAY, "wrong/day.h": DAY.replace("Sun", "Mon")})
    compiled_with(project, f"c++ {flags}", f"#include {header}\n" + name_switch("Fri", "Sat"))
    assert project.findings() == ["a.cpp missing-case Sun"]


def test_a_switch_on_the_numbers_of_a_system_header_is_no_site(project, tmp_path):
    header = tmp_path / "system/usr/include/net.h"
    header.parent.mkdir(parents=True)
    header.write_text("#define NET_A 1\n#define NET_B 2\nenum { P_A, P_B };\n#define P_A P_A\n")
    switches = "".join(
        f"int f{one}(int n) {{ switch (n) {{ case {one}: return 1; }} return 0; }}\n"
        for one in ("NET_A", "P_A")
    )
    project.write({"a.c": "#include <net.h>\n" + switches})
    report = project.report(f"--extra-arg=--sysroot={tmp_path / 'system'}")
    assert [(each["name"], each["missing"]) for each in report["sites"]] == [("fP_A", ["P_B"])]
    either = '#ifdef NET\n#include <net.h>\n#else\n#include "made.h"\n#endif\n'
    project.write({"a.c": either + switches.splitlines()[0]})
    (site,) = project.report(f"--extra-arg=--sysroot={tmp_path / 'system'}")["sites"]
    assert site["status"] == "unchecked"


def test_a_sysroot_supplies_the_system_headers(project, tmp_path):
    project.write({"../sdk/usr/include/day.h": DAY})
    source = "#include <day.h>\n" + name_switch("Fri", "Sat")
    source = source.replace("(d) {", "(d) { // enumlint: complete")
    compiled_with(project, f"c++ --sysroot {tmp_path}/sdk", source)
    assert project.findings() == ["a.cpp missing-case Sun"]


def test_compile_flags_txt_applies_to_every_file(project):
    source = f"#ifdef CALENDAR\n{LACKS_SUN}#endif\n"
    project.write({"src/a.cpp": source, "compile_flags.txt": "-xc++\r\n\r\n-D\r\nCALENDAR\r\n"})
    assert project.findings() == ["src/a.cpp missing-case Sun"]


@pytest.mark.parametrize(
    "files",
    [
        {"compile_commands.json": r'[{"directory": ".", "file": "a\u0000", "command": "cc"}]'},
        {"compile_flags.txt": "-Ia\0"},
        {"compile_flags.txt": "@f.rsp", "f.rsp": "-DA\0"},
        {"enumlint.toml": r'include-dir = ["a\u0000"]'},
        {"enumlint.toml": r'baseline = "a\u0000"'},
    ],
)
def test_a_nul_in_a_path_or_flag_is_refused(project, files):
    assert "NUL character" in project.write({"a.cpp": SOURCE, **files}).error("check")


def test_a_database_elsewhere_is_used_only_when_named(project):
    with_database(project, place="out", command='c++ -DGPU -I"gen dir"')
    assert project.findings("--single-config") == []
    assert project.findings("--single-config", "-p", "out") == ["src/dev.cpp missing-case Gpu"]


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

"""Measures what ten times as much of one thing costs. It fails above twelve times the CPU time."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

Files = dict[str, str]
KINDS: dict[str, Callable[[int], Files]] = {}
_MOST_GROWTH = 12
_SHADES = ("Red", "Green", "Blue", "Black")


def kind(make: Callable[[int], Files]) -> Callable[[int], Files]:
    KINDS[make.__name__.replace("_", "-")] = make
    return make


def repeated(text: str, count: int) -> str:
    """With each number in place of `@`."""
    return "".join(text.replace("@", str(number)) for number in range(count))


def shades(text: str, count: int = len(_SHADES)) -> str:
    return "".join(text.replace("$", shade) for shade in _SHADES[:count])


def many_enums(count: int, code: str) -> Files:
    header = repeated(f"enum class Ink@ {{ {shades('$@, ')}}};\n", count)
    return {"ink.h": header, "use.cpp": f'#include "ink.h"\n{code}'}


def one_enum(count: int, code: str, member: str = "Op@,\n") -> Files:
    header = f"enum class Op {{\n{repeated(member, count)}Late }};\n"
    return {"op.h": header, "use.cpp": f'#include "op.h"\n{code}'}


@kind
def bindings(count: int) -> Files:
    binding = 'py::enum_<Ink@>(m, "Ink@")' + shades('.value("$@", Ink@::$@)') + ";\n"
    return many_enums(count, f"void bind(py::module& m) {{\n{repeated(binding, count)}}}\n")


@kind
def bindings_in_variables(count: int) -> Files:
    binding = '{ py::enum_<Ink@> e(m, "Ink@");' + shades('e.value("$@", Ink@::$@);', 3) + "}\n"
    return many_enums(count, f"void bind(py::module& m) {{\n{repeated(binding, count)}}}\n")


@kind
def bindings_with_stubs(count: int) -> Files:
    stub = "class Ink@(Enum):\n" + shades("    $@ = ...\n", 3)
    return bindings(count) | {"module.pyi": repeated(stub, count)}


@kind
def bound_values(count: int) -> Files:
    values = repeated('.value("Op@", Op::Op@)\n', count)
    return one_enum(count, f'void bind(py::module& m) {{ py::enum_<Op>(m, "Op"){values}; }}\n')


@kind
def switches(count: int) -> Files:
    cases = shades('case Ink@::$@: puts("$@"); break; ', 3)
    body = repeated(f"switch (Ink@(n)) {{ {cases}default: break; }}\n", count)
    return many_enums(count, f"void print(int n) {{\n{body}}}\n")


@kind
def cases(count: int) -> Files:
    arms = repeated('case Op::Op@: return "Op@";\n', count)
    return one_enum(count, f'auto name(Op op) {{ switch (op) {{\n{arms}default: return "?"; }} }}')


@kind
def ifs(count: int) -> Files:
    tests = repeated('if (name == "Op@") return Op::Op@;\n', count)
    return one_enum(count, f"Op parse(std::string name) {{\n{tests}throw 1; }}")


@kind
def rows(count: int) -> Files:
    table = repeated('{Op::Op@, "Op@"},\n', count)
    return one_enum(count, f"const std::map<Op, const char*> names = {{\n{table}}};")


@kind
def slots(count: int) -> Files:
    names = repeated('"Op@",\n', count)
    return one_enum(count, f"const char* names[] = {{\n{names}}};")


@kind
def registry(count: int) -> Files:
    calls = repeated('registry.add(Op::Op@, "Op@");\n', count)
    return one_enum(count, f"void fill(Registry& registry) {{\n{calls}}}\n")


@kind
def registry_of_macros(count: int) -> Files:
    macro = "#define REGISTER_OP(op) static Registrar registrar##op(Op::op, #op)\n"
    return one_enum(count, macro + repeated("REGISTER_OP(Op@);\n", count))


@kind
def registry_across_files(count: int) -> Files:
    source = '#include "op.h"\nREGISTER_OP(Op::Op@, "Op@");\n'
    return one_enum(count // 5, "") | {
        f"op{number}.cpp": source.replace("@", str(number)) for number in range(count // 5)
    }


@kind
def copies(count: int) -> Files:
    members = "".join(f"    {shade}@ = {value}\n" for value, shade in enumerate(_SHADES[:3]))
    return many_enums(count, "") | {"ink.py": repeated(f"class Ink@(IntEnum):\n{members}", count)}


@kind
def copies_in_files(count: int) -> Files:
    copy = f"enum Ink@ {{ {shades('$@, ', 3)}}}\n"
    return many_enums(count, "") | {
        f"Ink{number}.java": copy.replace("@", str(number)) for number in range(count)
    }


@kind
def copied_members(count: int) -> Files:
    return one_enum(count, "") | {"op.py": "class Op(IntEnum):\n" + repeated("  Op@ = @\n", count)}


@kind
def twins(count: int) -> Files:
    twin = f"typedef enum {{ {shades('LIB_INK@_$@, ', 3)}}} lib_ink@;\n"
    cast = "Ink@ convert(lib_ink@ ink) { return static_cast<Ink@>(ink); }\n"
    code = '#include "api.h"\n' + repeated(cast, count)
    return many_enums(count, code) | {"api.h": repeated(twin, count)}


@kind
def branches_in_a_switch(count: int) -> Files:
    arms = repeated('#ifdef WITH_@\ncase Op::Op@: return "Op@";\n#endif\n', count)
    code = f'auto name(Op op) {{ switch (op) {{\n{arms}default: return "?"; }} }}'
    return one_enum(count, code, "#ifdef WITH_@\nOp@,\n#endif\n")


@kind
def branches_in_an_array(count: int) -> Files:
    names = repeated('#ifdef WITH_@\n"Op@",\n#endif\n', count)
    code = f'const char* names[(int)Op::Late] = {{\n{names}"Late", "More" }};'
    return one_enum(count, code, "#ifdef WITH_@\nOp@,\n#endif\n")


@kind
def branches_around_sites(count: int) -> Files:
    cases = shades('case Ink@::$@: return "$@"; ', 3)
    function = f'auto name@(Ink@ ink) {{ switch (ink) {{ {cases}default: return "?"; }} }}\n'
    return many_enums(count, repeated(f"#ifdef WITH_@\n{function}#endif\n", count))


@kind
def rival_branches(count: int) -> Files:
    cases = shades('case Ink@::$@: return "$@"; ', 3)
    function = f'auto name@(Ink@ ink) {{ switch (ink) {{ {cases}default: return "?"; }} }}\n'
    return many_enums(count, "#if 0\n" + repeated(f"#elif MODE == @\n{function}", count) + "#endif")


@kind
def numbers(count: int) -> Files:
    table = repeated("{@, 0x1f, -3, 4.5},\n", 60 * count)
    return one_enum(4, f"static const struct Row table[ROW_COUNT] = {{\n{table}}};")


@kind
def rows_in_a_fragment(count: int) -> Files:
    table = 'const struct Row rows[] = {\n#include "rows.inc"\n};'
    return one_enum(count, table) | {"rows.inc": repeated("{Op::Op@, {0}, {1, 2}},\n", count)}


@kind
def calls_with_variables(count: int) -> Files:
    calls = repeated('add(Op::Op@, "Op@");\nfor (auto op : ops) add(op, name);\n', count)
    return one_enum(count, f"void fill(List ops, Name name) {{\n{calls}}}\n")


def write(files: Files, root: Path) -> None:
    root.mkdir(exist_ok=True)
    for name, text in files.items():
        (root / name).write_text(text)


def cost(files: Files) -> tuple[float, str]:
    """CPU seconds of a cold run, and what it saw."""
    with tempfile.TemporaryDirectory() as root:
        write(files, Path(root))
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "enumlint", "check", "--format=json"]
        report = json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    if any(each["rule"] == "unchecked-site" for each in report["findings"]):
        raise click.ClickException(report["findings"][0]["message"])
    return seconds, f"{len(report['sites'])} sites, {len(report['findings'])} findings"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(KINDS)))
@click.option("--count", default=300, help="The smaller number.")
def main(names: tuple[str, ...], count: int) -> None:
    worst = 0.0
    for name in names or KINDS:
        (small, _), (large, seen) = cost(KINDS[name](count)), cost(KINDS[name](10 * count))
        worst = max(worst, large / small)
        print(f"{name:24} {small:5.2f} s {large:6.2f} s {large / small:5.1f} times  {seen}")
    sys.exit(worst > _MOST_GROWTH)


if __name__ == "__main__":
    main()

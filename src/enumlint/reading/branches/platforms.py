"""Which macros stand for rival systems, processors or compilers, and so are never on together."""

from functools import lru_cache

_FAMILIES = (
    (
        "win win32 win64 windows winapi winrt mingw32 mingw64 mingw msc msvc",
        "linux android gnulinux",
        "apple mac macos macosx osx darwin ios iphone mach",
        "freebsd",
        "openbsd",
        "netbsd",
        "sun solaris",
        "aix",
        "cygwin",
        "haiku",
        "fuchsia",
        "qnx",
        "emscripten wasi",
    ),
    ("win win32 win64 windows msc msvc", "unix posix"),
    (
        "x86 x64 amd64 i386 ix86 sse sse2 avx avx2",
        "arm arm64 aarch64 neon",
        "ppc ppc64 powerpc powerpc64",
        "riscv",
        "mips",
        "s390 s390x",
        "loongarch",
        "wasm",
    ),
    ("msc msvc", "gnuc clang"),
    ("ndebug", "debug"),
)
# Those that clang may define by itself, and that a rival therefore turns off.
BUILT_IN = (
    *("__linux__", "__linux", "__gnu_linux__", "__unix__", "__unix", "__APPLE__", "__MACH__"),
    *("_WIN32", "_WIN64", "_MSC_VER", "__GNUC__", "__clang__"),
    *("__x86_64__", "__x86_64", "__amd64__", "__amd64", "__SSE__", "__SSE2__", "_M_X64"),
    *("__aarch64__", "__arm64__", "__ARM_NEON"),
)
IMPLIED = {
    "_WIN64": "_WIN32",
    "_MSC_VER": "_WIN32",
    "__MINGW32__": "_WIN32",
    "__MINGW64__": "_WIN32",
    "__ANDROID__": "__linux__",
    "__APPLE__": "__MACH__",
}
_NEGATIONS = frozenset({"no", "not", "without", "disable", "disabled"})


def is_of_a_platform(macro: str) -> bool:
    return bool(_sides(macro)) or macro in IMPLIED or macro in IMPLIED.values()


def are_rivals(one: str, other: str) -> bool:
    own, theirs = _sides(one), _sides(other)
    return any(theirs.get(family, side) != side for family, side in own.items())


@lru_cache(maxsize=4096)
def _sides(macro: str) -> dict[int, int]:
    """By the words of its name, so that a project's own `OS_WIN` counts too."""
    parts = set(macro.lower().split("_"))
    return {
        family: side
        for family, sides in enumerate(_FAMILIES if parts.isdisjoint(_NEGATIONS) else ())
        for side, names in enumerate(sides)
        if not parts.isdisjoint(names.split())
    }

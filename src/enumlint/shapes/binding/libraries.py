"""The libraries that export an enum to another language."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

_RAISES = "raises ValueError when it is passed to Python"


class BindingLibrary(NamedTuple):
    namespaces: tuple[str, ...]  # the first is also the folder of its headers
    # `CLASS<Enum>(..., "Name")` starts a binding. With each, what becomes of an unbound value.
    classes: dict[str, str]
    methods: tuple[str, ...] = ("value",)  # `.METHOD("A", Enum::A)` adds a member to it
    module_macro: str = ""  # it opens the function that holds the bindings
    names_module: bool = False  # that macro's second argument is a variable
    # `FUNCTION("Name", "A", Enum::A, ...)` binds them all at once; it may take them in braces.
    pair_functions: tuple[str, ...] = ()


LIBRARIES = (
    BindingLibrary(
        ("pybind11", "py"),
        {"enum_": "has no name in Python, and prints as ???", "native_enum": _RAISES},
        module_macro="PYBIND11_MODULE",
        names_module=True,
    ),
    BindingLibrary(
        ("nanobind", "nb"),
        {"enum_": _RAISES},
        ("value", "str_value"),
        "NB_MODULE",
        names_module=True,
    ),
    BindingLibrary(
        ("boost", "bp"), {"enum_": "has no name in Python"}, module_macro="BOOST_PYTHON_MODULE"
    ),
    BindingLibrary(
        ("emscripten",), {"enum_": "is undefined in JavaScript"}, module_macro="EMSCRIPTEN_BINDINGS"
    ),
    BindingLibrary(("sol",), {"new_enum": "is nil in Lua"}, (), pair_functions=("new_enum",)),
)

NAMESPACES = [name for library in LIBRARIES for name in library.namespaces]
PAIR_FUNCTIONS = {
    name: library.classes[name] for library in LIBRARIES for name in library.pair_functions
}
CLASSES = sorted({name for library in LIBRARIES for name in library.classes} - set(PAIR_FUNCTIONS))
METHODS = sorted({name for library in LIBRARIES for name in library.methods})
MODULE_MACROS = [library.module_macro for library in LIBRARIES if library.module_macro]


def prelude() -> str:
    """Makes each module macro open a plain function."""
    lines = []
    for library in LIBRARIES:
        given, taken = ("name, module, ...", "int module") if library.names_module else ("name", "")
        if library.module_macro:
            head = f"void enumlint_module_##name({taken})"
            lines.append(f"#define {library.module_macro}({given}) {head}\n")
    return "".join(lines)


def unbound_value(maker: Sequence[str], headers: Iterable[str]) -> str:
    """By the namespace in the tokens that start a binding, or else by the nearest header."""
    own = (header for header in headers if "python" in header or "boost/" not in header)
    folders = (header[1:].partition("/")[0] for header in own)
    for hint in (maker[0], *folders):
        for library in LIBRARIES:
            if hint in library.namespaces:
                named = (library.classes[word] for word in maker if word in library.classes)
                return next(chain(named, library.classes.values()))
    return "is not exported"

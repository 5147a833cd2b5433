"""The calls into libclang that `clang.cindex` lacks, or makes slow."""

import ctypes
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from weakref import WeakKeyDictionary

from clang import cindex
from clang.cindex import Cursor, CursorKind, SourceLocation, TranslationUnit

from enumlint.model.limits import ParserError

ENUM = CursorKind.ENUM_DECL.value
ENUMERATOR = CursorKind.ENUM_CONSTANT_DECL.value
REFERENCE = CursorKind.DECL_REF_EXPR.value

_INCOMPLETE, _KEEP_GOING = 0x02, 0x200
_CONTINUE, _RECURSE = 1, 2
_EVALUATED_INT = 1
_MOST_OPEN_BRACES = 16
_keys: WeakKeyDictionary[TranslationUnit, tuple[str, ...]] = WeakKeyDictionary()
_spare: dict[tuple[str, ...], TranslationUnit] = {}
_NO_CURSOR = CursorKind.INVALID_FILE.value
# Nearly every method of a cursor asks this first, and the bindings would call clang for it.
Cursor.is_null = lambda cursor: cursor._kind_id == _NO_CURSOR


def check_bindings() -> None:
    """Raises if they are another package's, or the library cannot be loaded."""
    if not hasattr(cindex, "PrintingPolicy"):
        raise ImportError("clang.cindex is from an older LLVM")
    _index()


def kinds(*names: str) -> frozenset[int]:
    return frozenset(getattr(CursorKind, name).value for name in names)


def kind(cursor: Cursor) -> int:
    """`Cursor.kind` raises on a kind that the bindings do not know."""
    return int(cursor._kind_id)


def file_and_offset(place: SourceLocation) -> tuple[int | None, int]:
    """The file is only an identity. Text from a macro is placed at its invocation."""
    file, offset = cindex.c_object_p(), ctypes.c_uint()
    cindex.conf.lib.clang_getInstantiationLocation(place, ctypes.byref(file), None, None, offset)
    return ctypes.cast(file, ctypes.c_void_p).value, offset.value


def printed(declaration: Cursor) -> str:
    """A declaration as clang understood it."""
    return str(declaration.pretty_printed(cindex.PrintingPolicy.create(declaration)))


@cache
def _index() -> cindex.Index:
    try:
        return cindex.Index.create()
    except cindex.LibclangError as error:
        raise ImportError(f"libclang: {str(error).partition('. ')[0]}") from error


def parse(main: str, files: Mapping[str, bytes], arguments: Sequence[str]) -> TranslationUnit:
    """Starting clang is half of a short parse, so a spare tree is parsed into where it fits."""
    key = main, *arguments
    try:
        if tree := _spare.pop(key, None):
            tree.reparse(list(files.items()))
        else:
            tree = _index().parse(main, arguments, list(files.items()), _INCOMPLETE | _KEEP_GOING)
    except cindex.TranslationUnitLoadError as error:
        cause = "libclang gave up on it: it crashed, ran out of memory or rejected a flag"
        raise ParserError(cause) from error
    _keys[tree] = key
    return tree


def release(tree: TranslationUnit) -> None:
    """It becomes the spare one. Nothing may read it, or its cursors, afterwards."""
    _spare.clear()
    _spare[_keys[tree]] = tree


def messages(main: str, files: Mapping[str, bytes], arguments: Sequence[str]) -> list[str]:
    tree = parse(main, files, arguments)
    found = [each.spelling for each in diagnostics(tree)]
    release(tree)
    return found


def diagnostics(unit: TranslationUnit, last: int | None = None) -> Iterator[cindex.Diagnostic]:
    # `unit.diagnostics[i]` rebuilds the whole set for each item when some have notes.
    found = _library().clang_getDiagnosticSetFromTU(unit)
    count = cindex.conf.lib.clang_getNumDiagnosticsInSet(found)
    for index in range(max(0, count - (last or count)), count):
        yield cindex.Diagnostic(cindex.conf.lib.clang_getDiagnosticInSet(found, index))


def files_left_open(unit: TranslationUnit) -> Iterator[str]:
    """The file of each brace that was still open at the end of the unit."""
    for diagnostic in diagnostics(unit, last=_MOST_OPEN_BRACES):
        if diagnostic.spelling == "expected '}'" and diagnostic.location.file.name == unit.spelling:
            yield from (note.location.file.name for note in diagnostic.children)


def descendants(root: Cursor, enters: Callable[[int], bool] = lambda _: True) -> list[Cursor]:
    """The cursors below `root` in source order, in one call; `enters` chooses by kind."""
    found: list[Cursor] = []

    def visit(cursor: Cursor, _parent: Cursor, _data: object) -> int:
        cursor._tu = root._tu
        found.append(cursor)
        return _RECURSE if enters(cursor._kind_id) else _CONTINUE

    cindex.conf.lib.clang_visitChildren(root, cindex.cursor_visit_callback(visit), None)
    return found


def evaluate(expression: Cursor) -> int | None:
    library = _library()
    if expression.type.kind == cindex.TypeKind.DEPENDENT:
        return None
    if not (result := library.clang_Cursor_Evaluate(expression)):
        return None
    try:
        if library.clang_EvalResult_getKind(result) != _EVALUATED_INT:
            return None
        if library.clang_EvalResult_isUnsignedInt(result):
            return int(library.clang_EvalResult_getAsUnsigned(result))
        return int(library.clang_EvalResult_getAsLongLong(result))
    finally:
        library.clang_EvalResult_dispose(result)


@cache
def _library() -> ctypes.CDLL:
    library: ctypes.CDLL = cindex.conf.lib
    for name, argument, result in (
        ("clang_getDiagnosticSetFromTU", TranslationUnit, cindex.c_object_p),
        ("clang_Cursor_Evaluate", Cursor, ctypes.c_void_p),
        ("clang_EvalResult_getKind", ctypes.c_void_p, ctypes.c_int),
        ("clang_EvalResult_isUnsignedInt", ctypes.c_void_p, ctypes.c_uint),
        ("clang_EvalResult_getAsUnsigned", ctypes.c_void_p, ctypes.c_ulonglong),
        ("clang_EvalResult_getAsLongLong", ctypes.c_void_p, ctypes.c_longlong),
        ("clang_EvalResult_dispose", ctypes.c_void_p, None),
    ):
        function = getattr(library, name)
        function.argtypes, function.restype = [argument], result
    return library

"""The words whose meaning enumlint knows. They are matched whole, in lower case."""

import re
from itertools import pairwise

from enumlint.model.names import lower_words, names_of_callee, unqualified

COUNTS = frozenset({"count", "cnt", "num", "nr", "total"})
ENDS = frozenset({"max", "maximum", "end", "last", "bottom", "butt", "limit"})
SIZES = frozenset({"size", "len", "length", "number", "n", "nb"})  # markers only at the very end
PADDING = frozenset({"dummy", "force", "placeholder"})
LIMITS = frozenset({"min", "minimum", "max", "maximum", "first", "last", "begin", "end", "start"})
# A last word that leaves a marker a marker, as in `NUM_COLORS` and `MAX_VALUE`.
SAYS_NOTHING = re.compile(r"\w+s|value|val|valid|enum|type|id|entry|index|marker|of")
NULLS = frozenset(
    {"invalid", "inval", "illegal", "unknown", "unknow", "undefined", "undef", "none", "null"}
    | {"unspecified", "unspec", "unset", "uninitialized", "notset", "notspecified", "notdefined"}
    | {"dontcare"}
)
RETIRED = re.compile(r"(?:reserved|unused|obsolete|removed|deprecated)\d*")
# A word for an end is a real value where the enum also has its opposite.
PARTNERS = {
    "max": ("min",),
    "maximum": ("minimum",),
    "end": ("begin", "start"),
    "last": ("first",),
    "bottom": ("top",),
}
AGGREGATES = frozenset({"sum", "avg", "average", "mean", "median", "min", "prod", "product"})
# The two ends of a range that is kept for others, as `lo_user` and `hi_user` are.
_RANGES = {"lo": "hi", "low": "high", "begin": "end", "first": "last", "min": "max"}
RANGE_ENDS = _RANGES | {high: low for low, high in _RANGES.items()} | {"start": "end"}
RANGE_OWNERS = frozenset({"user", "vendor", "os", "proc", "reserved", "custom", "private", "range"})
SUCCESSES = frozenset({"ok", "okay", "success", "noerror", "noerr"})
# A first member with one of these names means none, or no problem.
NOTHINGS = SUCCESSES | {"off", "uninit", "init", "nothing", "disabled", "noop"}
CATCH_ALLS = frozenset({"other", "default", "custom"})
# British and American spellings of one word differ by these.
SPELLINGS = (
    ("our", "or"),
    ("grey", "gray"),
    ("tre", "ter"),
    ("ise", "ize"),
    ("isa", "iza"),
    ("yse", "yze"),
    ("elled", "eled"),
    ("elling", "eling"),
    ("ence", "ense"),
    ("ogue", "og"),
    ("disc", "disk"),
)
# What a member's comment may say: that nothing has the value, that no input names it,
# or that it counts the others.
SAYS_UNUSED = re.compile(r"(?i)^\W*(?:reserved|unused|not used|no longer used|obsolete)\b")
SAYS_INTERNAL = re.compile(
    rf"{SAYS_UNUSED.pattern}|\binternal(?:ly)? (?:use|only)|^\W*internal\W*$|\bused internally"
)
SAYS_LAST = re.compile(
    r"(?i)\b(?:must|should|keep|leave|always|stays?|remains?)\b[\w ]{0,24}\b(?:last|end)\b"
    r"|\blast (?:unused|entry|element|item|one)\b|^\W*(?:the )?last\W*$"
)
NO_CHOICE = frozenset({"default", "auto", "automatic"})
# A member with one of these words may well share its value with another.
ALIASES = (LIMITS | COUNTS | NO_CHOICE).union(
    {"base", "mask", "all", "any", "shift", "size", "bits", "offset"},
    {"native", "current", "latest", "legacy", "old", "compat", "normal", "standard"},
)
# A string in an array that need not be any member's name.
FILLER = re.compile(r"(?i)^\W*$|\b(?:max|last|end|count|num|other|error|default|n/a)\b|_max|max_")
# A call with one of these words does not go on with the value.
REFUSALS = frozenset(
    {"throw", "assert", "abort", "unreachable", "notreached", "fatal", "panic", "trap", "terminate"}
    | {"exit", "die", "unimplemented", "notimplemented"}
)
MAPS = frozenset({"map", "dict", "dictionary", "hashmap", "flatmap", "treemap", "bimap", "hash"})
STRINGIFIERS = frozenset(
    {"str", "xstr", "string", "stringify", "stringize", "quote", "name", "tostring"}
)
FILLS = frozenset({"add", "insert", "emplace", "put", "push", "append", "define", "declare"})
REGISTERS = frozenset({"register", "reg", "registrar", "registration"})
# A call with one of these words reports or tests something, and registers nothing.
REPORTS = frozenset(
    {"check", "expect", "require", "verify", "log", "error", "err", "warn", "warning", "debug"}
    | {"trace", "print", "printf", "fprintf", "case", "test"}
    | {"logv", "logd", "logi", "logw", "loge"}
)
# With one of these, it gives a constant to another language.
EXPORTERS = frozenset({"constant", "const", "enum", "export", "global", "bind", "attr"})
LANGUAGES = frozenset({"py", "python", "lua", "js", "napi", "nan", "rb", "ruby", "tcl", "qml"})
SEQUENCES = frozenset({"array", "vector", "list", "span"})
# What a macro that lists enumerators is likely to end in.
MEMBER_LISTS = frozenset({"list", "members", "values", "entries", "items", "enums", "enumerators"})
# What may follow "all" in the name of a list of every member, besides the enum's own name.
MEMBER_NOUNS = (
    MEMBER_LISTS
    | {"all", "g", "s", "get"}
    | {"types", "kinds", "variants", "constants", "array", "set", "known"}
)
PLACEHOLDERS = NULLS | {"unk", "unsupported", "unhandled", "unrecognized", "unexpected", "bad"}


def words_of_callee(callee: str) -> tuple[str, ...]:
    """Without the object that it is called on."""
    return lower_words(names_of_callee(callee)[1])


def is_about_names(name: str) -> bool:
    """As `toString` and `op_names` are."""
    parts = (word.removesuffix("s") for word in lower_words(unqualified(name)))
    return not STRINGIFIERS.isdisjoint(parts)


def is_null_word(text: str) -> bool:
    return not NULLS.isdisjoint(lower_words(text))


def is_placeholder(text: str) -> bool:
    """Whether a string or a name stands for no answer: "", "?", "unknown type", kInvalid."""
    parts = lower_words(text)
    return not parts or not PLACEHOLDERS.isdisjoint(parts) or "".join(parts) in ("na", *NULLS)


def is_refusal(identifier: str) -> bool:
    parts = lower_words(identifier)
    pairs = ("".join(pair) for pair in pairwise(parts))
    return any(word in REFUSALS or word.endswith("assert") for word in (*parts, *pairs))


def head_noun(type_name: str) -> str:
    """What a type is by its name: `VerdictList` is a list, and `map_type` a map."""
    parts = [word for word in lower_words(unqualified(type_name)) if word not in ("t", "type")]
    return parts[-1] if parts else ""

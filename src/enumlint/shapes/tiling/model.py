"""A tiling key as plain data, and the SDK's constants, so that its headers are never needed.

Values are kept as runs, since a range may be huge.
"""

import zlib
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from msgspec import Struct

from enumlint.model.findings import Severity
from enumlint.model.locations import Location
from enumlint.model.sites import Site

PREFIX = "ASCENDC_TPL_"
RANGE, LIST, MIX = 0, 1, 2
KEY_BITS = 64
TYPE_BITS = 8  # of a data type, a format or a kernel type


class Run(Struct, frozen=True, order=True, array_like=True):
    """`low` to `high`, both included, with the names that the source gives them."""

    low: int
    high: int
    low_name: str = ""
    high_name: str = ""

    def __str__(self) -> str:
        low, high = self.low_name or str(self.low), self.high_name or str(self.high)
        return low if self.low == self.high else f"{low}..{high}"

    def narrowed(self, low: int, high: int) -> "Run":
        names = {self.high: self.high_name, self.low: self.low_name}
        return Run(low, high, names.get(low, ""), names.get(high, ""))


def without(runs: Iterable[Run], others: Iterable[Run]) -> list[Run]:
    left, holes = [], sorted(others)
    for run in runs:
        low = run.low
        for hole in holes:
            if low < hole.low <= run.high:
                left.append(run.narrowed(low, hole.low - 1))
            if hole.low <= run.high:
                low = max(low, hole.high + 1)
        if low <= run.high:
            left.append(run.narrowed(low, run.high))
    return left


def common(runs: Iterable[Run], others: Iterable[Run]) -> list[Run]:
    others = list(others)
    return [
        run.narrowed(max(run.low, other.low), min(run.high, other.high))
        for run in runs
        for other in others
        if run.low <= other.high and other.low <= run.high
    ]


class Clause(Struct, frozen=True):
    """One parameter's declaration, or its selector in a group."""

    name: str
    kind: str
    location: Location
    runs: tuple[Run, ...]
    is_open: bool = False  # some of its values could not be read
    bits: int | None = None
    tensor: str = ""  # the INPUT(i) or OUTPUT(i) that it is tied to


class Group(Struct, frozen=True):
    location: Location
    clauses: tuple[Clause, ...]
    is_open: bool = False  # a macro from an absent header may select more
    builds: tuple[str, ...] = ()  # groups in different builds may overlap

    def clause_of(self, parameter: str) -> Clause | None:
        return next((each for each in self.clauses if each.name == parameter), None)


class Fault(NamedTuple):
    rule: str
    location: Location
    message: str
    names: tuple[str, ...] = ()
    severity: Severity = "error"


class KeyDeclaration(Struct, frozen=True):
    name: str
    location: Location
    parameters: tuple[Clause, ...]
    known_prefix: int | None = None  # how many come before the first unknown macro, if any


class Selection(Struct, frozen=True):
    location: Location
    groups: tuple[Group, ...]
    is_open: bool = False


class TilingSite(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "tiling-key"

    # Its file's own; else those of its includes, the nearest first.
    declarations: tuple[KeyDeclaration, ...] = ()


class KeySite(TilingSite, frozen=True, kw_only=True):
    """A file's declaration of a key, its selection, or both."""

    declares: bool = False
    selection: Selection | None = None
    faults: tuple[Fault, ...] = ()
    unknown: tuple[str, ...] = ()  # macros from absent headers

    def matters_elsewhere(self) -> bool:
        return self.declares


class CallSite(TilingSite, frozen=True, kw_only=True):
    """The host packing a key."""

    arguments: tuple[Run | None, ...]  # None where it is no constant
    is_open: bool = False


def _numbered(prefix: str, names: str) -> dict[str, int]:
    return {prefix + name: value for value, name in enumerate(names.split()) if name != "-"}


MACROS = (
    {f"{PREFIX}{bits}_BW": bits for bits in (1, 2, 4, 8)}
    | _numbered(PREFIX, "UI_RANGE UI_LIST UI_MIX")
    | _numbered(
        PREFIX,
        "AIV_ONLY AIC_ONLY - - MIX_AIV_1_0 MIX_AIC_1_0 MIX_AIC_1_1 MIX_AIC_1_2 AICORE VECTORCORE "
        "MIX_AICORE MIX_VECTOR_CORE MAX",
    )
)
_ENUMERATORS = _numbered(
    "C_DT_",
    "FLOAT FLOAT16 INT8 INT32 UINT8 - INT16 UINT16 UINT32 INT64 UINT64 DOUBLE BOOL STRING "
    "DUAL_SUB_INT8 DUAL_SUB_UINT8 COMPLEX64 COMPLEX128 QINT8 QINT16 QINT32 QUINT8 QUINT16 RESOURCE "
    "STRING_REF DUAL VARIANT BF16 UNDEFINED INT4 UINT1 INT2 UINT2 COMPLEX32 HIFLOAT8 FLOAT8_E5M2 "
    "FLOAT8_E4M3FN FLOAT8_E8M0 FLOAT6_E3M2 FLOAT6_E2M3 FLOAT4_E2M1 FLOAT4_E1M2",
) | _numbered(
    "C_FORMAT_",
    "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0 "
    "FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN "
    "FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK "
    "HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT "
    "HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 "
    "FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G RESERVED ALL NULL "
    "ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0 FRACTAL_NZ_C0_16 "
    "FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8",
)


def enumerator_value(name: str) -> int | None:
    """Newer SDKs add names. Each gets a negative number of its own, so it equals only itself."""
    if not name.startswith(("C_DT_", "C_FORMAT_")) or not name.isidentifier():
        return None
    return _ENUMERATORS.get(name, -1 - zlib.crc32(name.encode()))

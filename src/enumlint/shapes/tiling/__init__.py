"""Ascend C tiling keys: `reader` turns expanded tokens into a `model`, and `checks` judges it."""

from enumlint.reading.feature import Shape, matching
from enumlint.shapes.tiling.checks import judge_tiling
from enumlint.shapes.tiling.evaluation import read_tiling
from enumlint.shapes.tiling.join import link_keys
from enumlint.shapes.tiling.matrix import tiling_matrix
from enumlint.shapes.tiling.model import CallSite, KeySite, TilingSite

SHAPE: Shape[TilingSite] = Shape(
    site_types=(KeySite, CallSite),
    trigger=matching(r"_TPL_(?:TILING_KEY|SEL|ARGS|\w+_(?:SEL|DECL))"),
    read_file=read_tiling,
    starts=lambda stream: stream.find("ASCENDC_TPL_ARGS_DECL"),
    kept_macros=(
        r"GET_TPL_TILING_KEY\b|ASCENDC_TPL_(?:ARGS_(?:DECL|SEL)|SEL|SEL_PARAM|INPUT|OUTPUT"
        r"|(?:UINT|BOOL|DTYPE|DATATYPE|FORMAT|(?:SHARED_)?KERNEL_TYPE|TILING_STRUCT|LEGACY"
        r"|DETERMINISTIC(?:_LEVEL)?)_(?:DECL|SEL))\b"
    ),
    join=link_keys,
    judge=judge_tiling,
    matrix=tiling_matrix,
)

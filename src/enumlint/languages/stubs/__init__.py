"""Python stubs, whose classes describe bound enums."""

from enumlint.languages.stubs.comparison import judge_stub
from enumlint.languages.stubs.pairing import pair_stubs
from enumlint.languages.stubs.reader import COMMENT_MARK, StubClass, read_stub
from enumlint.reading.feature import Language

LANGUAGE = Language(
    site_types=(StubClass,),
    suffixes=(".pyi",),
    comment_mark=COMMENT_MARK,
    read=read_stub,
    join=pair_stubs,
    judge=judge_stub,
)

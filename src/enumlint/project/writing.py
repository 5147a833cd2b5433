"""Replaces a file's content so that no reader, and no crash, ever sees half of it."""

import contextlib
import os
import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """A symlink stays a symlink, and the file keeps its mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".enumlint-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)

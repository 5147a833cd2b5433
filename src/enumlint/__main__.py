"""The entry point."""

import gc
import os
import sys

_INTERRUPTED = 130


def main() -> None:
    try:
        _fill_closed_streams()
        os.environ["PYTHONSAFEPATH"] = "1"  # a spawned worker would import from the checked tree
        gc.set_threshold(1_000_000)  # a run makes many small objects and few cycles
        from enumlint.cli.main import run  # here, since Ctrl-C may come while modules load

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _fill_closed_streams() -> None:
    """Otherwise the next pipe that is opened would take the place of one."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # the working folder, where a checked file may be called enum.py
    main()

"""The entry point."""

import sys

_INTERRUPTED = 130


def main() -> None:
    try:
        from enumlint.cli.main import run  # here, since Ctrl-C may come while modules load

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()

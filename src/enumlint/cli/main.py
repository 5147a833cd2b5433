"""The commands together. Every way that a run can end becomes an exit code here."""

import gc
import os
import shlex
import sys
from functools import partial
from typing import Any

import click

from enumlint.cli import configuration
from enumlint.cli.check import check
from enumlint.cli.questions import coverage, explain
from enumlint.cli.terminal import say
from enumlint.model.errors import InputError

_FAILED, _PIPE_CLOSED = 2, 141


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and os.path.exists(args[0]) and not ctx.resilient_parsing:
            meant = f"enumlint check {shlex.join(args)}"
            raise InputError(f"'{args[0]}' is no command; did you mean `{meant}`?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with 1, which means findings
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED


@click.command()
@click.option("--stdio", is_flag=True, hidden=True)  # some clients always pass it
def server(stdio: bool) -> int:
    """Run a language server on standard input and output."""
    from enumlint.server.protocol import serve  # slow to import, and no other command needs it

    return serve(partial(configuration.load, {}))


@click.group(
    cls=_Commands,
    commands=[check, coverage, explain, server],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="enumlint", message="enumlint %(version)s")
def commands() -> None:
    """Keep C and C++ enums in step with the switches, tables and bindings that list them."""


def run() -> int:
    try:
        # On Windows, click would expand the patterns of --exclude and --select as file names.
        exit_code = commands.main(
            prog_name="enumlint", standalone_mode=False, windows_expand_args=False
        )
        gc.freeze()  # nothing is left that is worth collecting on the way out
        return int(exit_code or 0)
    except click.Abort as error:
        raise KeyboardInterrupt from error
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        say(f"enumlint: error: {error.format_message()}")
    except (InputError, OSError) as error:
        say(f"enumlint: error: {error}")
    except Exception as error:
        if os.environ.get("ENUMLINT_DEBUG"):
            raise
        say(f"enumlint: error: {error!r}. This is a bug; ENUMLINT_DEBUG=1 shows where")
    return _FAILED

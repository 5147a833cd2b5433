"""The commands together. Every way that a run can end becomes an exit code here.

Each command imports its own code, so that `--help` is quick and no run loads another's.
"""

import gc
import os
import shlex
import sys
from functools import partial
from typing import Any

import click

from enumlint.cli.options import CHECK, COVERAGE, EXPLAIN, GroupedCommand
from enumlint.model.errors import InputError
from enumlint.rules.catalogue import RULE_IDS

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


@click.command(cls=GroupedCommand, groups=CHECK)
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
def check(paths: tuple[str, ...], **options: Any) -> int:
    """Report the switches, tables and other lists in PATHS that do not match their enum."""
    from enumlint.cli.check import check

    return check(paths, options)


@click.command(cls=GroupedCommand, groups=COVERAGE)
@click.argument("names", metavar="[NAME | PATH]...", nargs=-1)
def coverage(names: tuple[str, ...], **options: Any) -> None:
    """Show which sites handle which members.

    A NAME is an enum or one of its members. A PATH lists the enums that are declared or listed
    there. With neither, it prints one screen of the enums that most need a look.
    """
    from enumlint.cli.questions import coverage

    coverage(names, options)


def _rules_starting_with(_context: object, _parameter: object, start: str) -> list[str]:
    return [rule for rule in RULE_IDS if rule.startswith(start)]


@click.command(cls=GroupedCommand, groups=EXPLAIN)
@click.argument(
    "subject", metavar="[RULE | FILE:LINE]", required=False, shell_complete=_rules_starting_with
)
def explain(subject: str | None, **options: Any) -> None:
    """Describe a RULE, or say why FILE:LINE is reported or not. With neither, list the rules."""
    from enumlint.cli.questions import explain

    explain(subject, options)


@click.command()
@click.option("--stdio", is_flag=True, hidden=True)  # some clients always pass it
def server(stdio: bool) -> int:
    """Run a language server on standard input and output."""
    from enumlint.cli.configuration import load
    from enumlint.server.protocol import serve

    return serve(partial(load, {}))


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
        _complain(error.format_message())
    except (InputError, OSError) as error:
        _complain(str(error))
    except Exception as error:
        if os.environ.get("ENUMLINT_DEBUG"):
            raise
        _complain(f"{error!r}. This is a bug; ENUMLINT_DEBUG=1 shows where")
    return _FAILED


def _complain(message: str) -> None:
    from enumlint.cli.terminal import say

    say(f"enumlint: error: {message}")

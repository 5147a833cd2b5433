"""What one file may cost. docs/limits.md states the same figures."""

FILE_BYTES = 32 * 2**20
TEXT_BYTES = 2**20  # of a file that is searched for lists of names
SECONDS_PER_FILE = 30  # of CPU time, so that a busy machine gives the same findings
CLOCK_FACTOR = 10  # how much longer it may take on the clock
WORKER_BYTES = 1_800_000_000
VARIANTS = 16  # configurations of #if branches, besides the first
BRACKET_DEPTH = 256
STATEMENT_MACRO = 1500  # characters; a longer one that holds no site is read as a call
INNER_LISTS = 1024  # within the rows of one declaration; more are data, and no sites
PLAIN_NUMBERS = 1024  # in an array that may still stand for an enum's values
NAMED_NUMBERS = 16_384  # likewise, where a name is among its bounds or its values
SLOTS_PER_NAME = 100  # in so long an array; with more, it lists no members


class LimitError(Exception):
    """A file is past a limit; the message says which."""


class ParserError(LimitError):
    """libclang gave up, and does not say why."""

"""The shares and counts that decide what a site is meant to be. docs/intent.md quotes many."""

# How many of a site's strings must echo their enumerators...
NAME_TABLE_ECHO = 0.8  # for it to be a name table
ARRAY_TIE_ECHO = 0.7  # for that alone to tie an array to an enum
UNDECLARED_TABLE_ECHO = 0.6  # for rows that are only an argument to be a table
HINTING_ECHO = 0.5  # for tokens to be taken for a site before their names are resolved

# How many of the members a name table must have.
NAME_SWITCH = 0.55
NAME_SWITCH_WITH_FEW_GAPS = 0.3
FEW_GAPS = 4
NAME_CHAIN = 0.75
INLINE_NAME_CHAIN = 0.8
NAME_LIST = 0.75
NAME_REGISTRY = 0.95  # with more than a few gaps
NAME_MAP = 0.6
NAME_LIST_WITH_ONE_GAP = 0.5

# An array of names is taken for other data if it has fewer than these.
NAME_ARRAY_IN_ORDER = 0.75  # of its neighbouring names
NAME_ARRAY_DISTINCT = 0.9  # of its strings

# What makes a converter, and how many of the members it must have.
CONVERTER_FEWEST_STRINGS = 3
CONVERTER_FEWEST_CONSTANTS = 4
CONVERTER_CONSTANT_ARMS = 0.7
CONVERTER_DISTINCT_CONSTANTS = 0.75
STRING_CONVERTER_SWITCH = 0.75
STRING_CONVERTER_TABLE = 0.85
CONSTANT_CONVERTER = 0.8
CONVERTER_NAMESAKES = 0.6  # of its entries, for the gaps' namesakes to be looked for

# How many of the members other sites must have.
NEARLY_WHOLE = 0.8
EXPORTED = 0.6
CALLED_ALL = 0.5
INDEXED_ARRAY = 0.5
CALLED_TABLE = 0.75

# How many names a site needs to be taken for a name table while its enum is unknown.
FEWEST_NAMED_CASES = 2
FEWEST_NAMED_ROWS = 3

# How many of the members a switch without `default:` must have.
BARE_SWITCH = 0.5
BARE_SWITCH_WITH_FALLBACK = 0.6
# A project leaves such switches partial by habit if it does so for this many enums.
HABIT_FEWEST_ENUMS = 4
HABIT_SHARE_OF_ENUMS = 0.2

# Printers and parsers.
ROUND_TRIP = 0.6  # of the names in both, for a printer and a parser to be a pair
ROUND_TRIP_FEWEST = 3
MADE_DIRECTLY = 0.5  # of a parser's gaps
FEWEST_MADE_DIRECTLY = 3

# Single pieces of evidence, and the wrong-name rule.
FEWEST_REDUNDANT_LABELS = 2  # that only share the default, in a switch that is spelled out
FEWEST_SHARING = 2  # other sites with exactly its gaps
HANDLED_AND_PRODUCED = 0.3  # of the handled members, for "never produced" to mean anything
DEDICATED_FUNCTION = 0.3  # of its function's tokens, for a site to be what that is for
WORKING_ARMS = 0.25  # for each named one; with more, its strings are not meant as names

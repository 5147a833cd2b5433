"""How many of a site's strings must echo their members."""

NAME_TABLE_ECHO = 0.8  # for it to be a name table
ARRAY_TIE_ECHO = 0.7  # for that alone to tie an array to an enum
UNDECLARED_TABLE_ECHO = 0.6  # for rows that are only an argument to be a table
ANY_ECHO = 0.3  # for there to be any chance that it is a name table
HINTING_ECHO = 0.5  # for tokens to be taken for a site before their names are resolved

"""The command line: a thin layer, and the only one that imports click's parser."""

"""Enumerators by sites, for the `coverage` command."""

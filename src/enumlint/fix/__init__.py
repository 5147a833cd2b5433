"""Inserts missing entries where a site's own pattern determines their text."""

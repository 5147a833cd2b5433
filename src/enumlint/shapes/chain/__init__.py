"""Runs of tests on one subject."""

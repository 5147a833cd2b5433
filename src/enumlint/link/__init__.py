"""Joins what spans files."""

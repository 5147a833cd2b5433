"""Copies of an enum: in another language, or a C or C++ twin."""

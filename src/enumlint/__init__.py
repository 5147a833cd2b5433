"""Keeps C and C++ enums in step with all that lists their members.

The command line is the public interface; every module here is internal.
"""

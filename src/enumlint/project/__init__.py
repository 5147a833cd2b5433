"""The files of a project, their compiler flags and their include graph."""

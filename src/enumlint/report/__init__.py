"""A module for each output format. They only read findings."""

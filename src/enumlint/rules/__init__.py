"""Pure functions from a site to its verdict."""

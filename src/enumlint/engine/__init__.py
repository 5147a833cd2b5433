"""Runs the parse stage: chooses the jobs, caches their facts and spreads them over workers."""

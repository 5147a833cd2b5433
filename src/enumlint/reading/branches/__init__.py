"""Chooses the few macro settings under which every branch that matters is taken.

It only proposes them. Clang then says which branches each one really takes.
"""

"""Files in, facts out. The only package that imports clang.

A missing header makes clang drop whole declarations from its tree, so sites are not read from
the tree. Clang expands a candidate's macros (`expansion`), its shape is read from the tokens
(`shapes`), and clang then says what each name in it means (`probes`).
"""

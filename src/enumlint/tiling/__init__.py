"""Ascend C tiling keys: `reader` turns expanded tokens into a `model`, and `checks` judges it."""

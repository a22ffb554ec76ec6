"""The guide for vectors: it measures each gene's scale, models the errors, and chooses queries.

Start at `vector.py`. Imports `search`, `spaces.vector` and scipy. No I/O.
"""

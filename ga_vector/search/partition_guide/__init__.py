"""The guide for partitions: it learns what it costs for each two items to share a piece.

Imports `search`, and `spaces.partition`. No I/O.
"""

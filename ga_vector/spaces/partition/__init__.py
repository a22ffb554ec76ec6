"""Partitions of items into pieces, as one label for each item.

Imports only `spaces.base` and what that may import.
"""

"""Vectors of bounded real genes, each in its own units.

Imports only `spaces.base` and what that may import.
"""

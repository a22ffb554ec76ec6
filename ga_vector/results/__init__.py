"""A run's folder, read back. Nothing here sends or changes anything.

Imports `store`, `assembly`, and what that may import.
"""

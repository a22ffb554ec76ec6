"""A run's folder, read back. Nothing here sends or changes anything.

Imports `store`, `search` and `settings`.
"""

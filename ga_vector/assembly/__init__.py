"""From settings, which only describe, to the spaces and searches that they stand for.

Imports `settings`, and what that may import.
"""

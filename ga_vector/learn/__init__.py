"""Learning a procedure that arranges a list: Q-learning finds it, and the GA shortens it.

Imports `search`, `spaces.base`, `importer` and the live view. Only `cli.learn` imports it.
"""

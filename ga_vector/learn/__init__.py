"""Learning a procedure that arranges a list: Q-learning finds it, and the GA shortens it.

Imports `search`, `spaces.base`, `runtime` and the live view. Only `cli.learn` imports it.
"""

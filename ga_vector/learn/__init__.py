"""Learning a procedure that arranges a list: Q-learning finds it, and the GA shortens it.

Imports `search`, `spaces.base` and the settings loader. Only `cli.learn` imports it.
"""

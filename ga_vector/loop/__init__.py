"""What the loop in `run.py` works with: its opened parts, its restored search, and its score.

Imports `gate`, `store`, `search`, `settings` and `workers`. Only `run` imports it.
"""

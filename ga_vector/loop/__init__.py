"""What the loop in `run.py` works with: its context, its restored search, checks and monitor.

Imports `gate`, `views` and the layers below. A submission and a user's script share it.
"""

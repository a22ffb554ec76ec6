"""Choosing trials, as ask and tell. It never evaluates one, and does no I/O.

Start at `search.py`. `strategies.py` lists the strategies. Imports `spaces` and below.
"""

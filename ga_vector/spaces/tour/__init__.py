"""Round trips through cities whose distances are known, so that operators can use the map.

Imports only `spaces` and what that may import. Everything but `cities` may import numba.
"""

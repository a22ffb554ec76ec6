"""The course client's three functions, through the gate, for a user's own GA script.

A script's queries are recorded as a run, and share the user's ledger with all other runs.
"""

from ga_vector.client.calls import get_errors, get_overfit_vector, submit

__all__ = ["get_errors", "get_overfit_vector", "submit"]

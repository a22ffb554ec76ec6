"""A drop-in for the course's client.py, with a cache, retries, a quota guard and a record."""

from ga_vector.client import get_errors, get_overfit_vector, submit

__all__ = ["get_errors", "get_overfit_vector", "submit"]

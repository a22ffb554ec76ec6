"""The guide for vectors: a surrogate-assisted GA within a Bayesian trust region, with restarts.

Start at `guide.py`. Imports `surrogates`, `genetic`, `spaces.vector` and scipy. No I/O.
"""

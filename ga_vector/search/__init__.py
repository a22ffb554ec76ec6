"""The genetic algorithm, as ask and tell: it chooses candidates and never evaluates one.

Imports `spaces` and what that may import. No I/O.
"""

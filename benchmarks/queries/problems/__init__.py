"""The benchmark's problems: `FAMILIES[name].problem(instance)` makes one.

May import `ga_vector.mock`, and nothing of the search.
"""

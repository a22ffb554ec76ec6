"""The genetic algorithm: selection, breeding and survival. Each space has its own operators.

It is a strategy, and the guides take their candidates from it.
"""

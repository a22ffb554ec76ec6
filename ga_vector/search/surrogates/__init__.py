"""Models of the answers: an exact quadratic, a local Gaussian process, and one of the whole box.

Pure numerics on arrays. Steps are from a centre, in units of each coordinate's scale.
"""

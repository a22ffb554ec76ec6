"""Genomes and their operators: pure array functions of a random generator.

Imports only `core` and `section`.
"""

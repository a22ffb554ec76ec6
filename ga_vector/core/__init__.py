"""The words that every part shares: trials, stop reasons, accounts, progress and errors.

Imports nothing else of the package.
"""

"""Orders of the items 0 to n − 1.

Imports only `spaces.base` and what that may import.
"""

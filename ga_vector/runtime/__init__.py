"""Running users' code: finding a function by name, child processes, and pools of workers.

Imports only `core` and `section`.
"""

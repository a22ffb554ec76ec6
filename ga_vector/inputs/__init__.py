"""Users' data files: start vectors, old logs, tables and cities, however they were saved.

Imports only `errors` and `facts`.
"""

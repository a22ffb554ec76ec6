"""Settings: their models, how files and `--set` fill them, and the search that they describe.

Imports the parts that it configures (`search`, `spaces`, `evaluators`, `mock`) and `inputs`.
"""

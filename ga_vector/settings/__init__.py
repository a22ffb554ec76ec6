"""Settings: their models, how files and `--set` fill them, and their mistakes.

Imports the parts that it configures (`search`, `spaces`, `evaluators`, `workers`) and `inputs`.
"""

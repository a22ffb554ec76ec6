"""What is kept on disk: each run's journal, and the ledger of paid answers that runs share.

Imports only `core`, so that the format depends on no algorithm.
"""

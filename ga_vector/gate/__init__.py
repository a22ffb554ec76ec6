"""The only place that spends a query: reuse, budget, quota, pace, retries and their records.

Imports `evaluators`, `store`, `runtime` and `core`. It knows nothing of the search.
"""

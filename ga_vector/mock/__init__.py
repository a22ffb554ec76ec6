"""The offline error server: its surfaces, its faults and its HTTP protocol.

Imports `section` and `inputs`. The search never imports it.
"""

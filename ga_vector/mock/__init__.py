"""The offline error server: its surfaces, its faults and its HTTP protocol.

Imports `core`, `section` and `inputs`. The search never imports it.
"""

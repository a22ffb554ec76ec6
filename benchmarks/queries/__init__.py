"""How many queries we and our peers need, on problems like our users'. See README.md here.

May import all of ga_vector. A peer's library is imported only when that peer runs.
"""

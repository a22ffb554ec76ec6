"""The time and memory of every command and of the library: `python -m benchmarks.speed`.

`jobs` runs in processes of its own. The rest stays light, as a child's peak includes its parent's.
"""

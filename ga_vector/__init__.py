"""A genetic algorithm for tuning weights when every query costs money.

The names below are the library. Each is imported on first use, so the command line starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Choice",
    "Float",
    "Halt",
    "InputError",
    "Int",
    "Optimiser",
    "Optimizer",
    "Run",
    "Scored",
    "Stop",
    "open_run",
    "optimise",
    "optimize",
]

if TYPE_CHECKING:
    from ga_vector.api import (
        Choice,
        Float,
        Halt,
        InputError,
        Int,
        Optimiser,
        Optimizer,
        Run,
        Scored,
        Stop,
        open_run,
        optimise,
        optimize,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("ga_vector.api"), name)

    def __dir__():
        return __all__

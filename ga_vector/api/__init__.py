"""The library: one call to optimise, ask and tell, and a saved run as arrays.

Like `cli`, it may import anything else, and only the package's own `__init__` imports it.
"""

from ga_vector.api.optimise import optimise, optimize
from ga_vector.api.optimiser import Optimiser, Optimizer
from ga_vector.api.parameters import Choice, Float, Int
from ga_vector.api.result import Run, open_run
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Scored
from ga_vector.core.stop import Stop
from ga_vector.gate.cancellation import Halt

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

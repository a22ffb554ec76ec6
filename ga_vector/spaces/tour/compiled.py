"""How this package's inner loops are compiled.

They allocate nothing, which lets numba leave out its reference counting, and they release the
GIL. numba renews its cache only when a kernel's own file changes: after editing a step,
delete this folder's `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

from ga_vector.spaces.tour import cities

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A loop that Python calls."""
    try:
        return cast(Function, njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder for the cache can be written, so each run compiles afresh
        return cast(Function, njit(nogil=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """A part of a kernel."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Function, njit(forceinline=True, **options)(function))


distance = step(cities.distance)

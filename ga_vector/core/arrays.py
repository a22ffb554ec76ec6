"""The array types of the whole package."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Genes = NDArray[Any]
"""One candidate `(genes,)` or several `(count, genes)`: floats for vectors, otherwise integers."""

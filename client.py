"""A drop-in for the course's client.py, with a cache, retries, a quota guard and a record.

It may be renamed, as to client_moodle.py.
"""

import json

import numpy as np
import requests

from ga_vector.client import get_errors, get_overfit_vector, submit

MAX_DEG = 11
"""The number of weights in the course's problem."""

# Scripts that `import *` from the course's module take its imports too.
__all__ = ["MAX_DEG", "get_errors", "get_overfit_vector", "json", "np", "requests", "submit"]

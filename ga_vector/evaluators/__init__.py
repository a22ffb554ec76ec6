"""Evaluators: a candidate goes in, and named errors come out. Only the gate calls one.

Imports `core`, `runtime`, `spaces` and `mock`. A new kind is a file and a line of the union below.
"""

from typing import Annotated

from pydantic import Field

from ga_vector.evaluators.command import CommandSettings
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.evaluators.function import FunctionSettings
from ga_vector.evaluators.http import HttpSettings
from ga_vector.evaluators.manual import ManualSettings
from ga_vector.evaluators.tour_length import TourLengthSettings

EvaluatorSettings = Annotated[
    ErrorServerSettings
    | FunctionSettings
    | CommandSettings
    | HttpSettings
    | ManualSettings
    | TourLengthSettings,
    Field(discriminator="kind"),
]

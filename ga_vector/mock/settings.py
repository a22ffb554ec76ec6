"""What the mock serves, to whom, and how it misbehaves."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from ga_vector.core.account import DAY
from ga_vector.section import Count, FilePath, Integer, NonNegative, Number, Probability, Section

if TYPE_CHECKING:
    from ga_vector.mock.surfaces import Surface

Seed = Annotated[Integer, Field(ge=0)]
Seconds = Annotated[NonNegative, Field(le=DAY)]
Rows = Annotated[Count, Field(le=20_000)]


class CourseSurface(Section):
    """The errors of a real 11-weight problem, rebuilt from published queries."""

    kind: Literal["course"] = "course"

    def build(self) -> "Surface":
        from ga_vector.mock.surfaces import course

        return course()


class RegressionSurface(Section):
    """A synthetic linear regression on correlated, badly scaled features."""

    kind: Literal["regression"] = "regression"
    genes: Annotated[Count, Field(le=2000)] = 11
    """The number of weights."""
    orders: Annotated[NonNegative, Field(le=100)] = 12
    """Orders of magnitude between the smallest feature and the largest."""
    rows: Rows | None = None
    """Rows in each of the train, validation and test splits. Default: three for each weight."""
    seed: Seed = 0
    """Which problem to make."""

    def build(self) -> "Surface":
        from ga_vector.mock.regressions import scaled_regression

        return scaled_regression(self.genes, self.orders, self.rows, self.seed)


class PolynomialSurface(Section):
    """A synthetic, ill-conditioned polynomial regression: gene k multiplies x to the power k."""

    kind: Literal["polynomial"] = "polynomial"
    degree: Annotated[Count, Field(le=30)] = 10
    """The highest power. There is one gene more."""
    rows: Rows | None = None
    """Rows in each of the train, validation and test splits. Default: three for each weight."""
    seed: Seed = 0
    """Which problem to make."""

    def build(self) -> "Surface":
        from ga_vector.mock.regressions import polynomial_regression

        return polynomial_regression(self.degree, self.rows, self.seed)


class TableSurface(Section):
    """A linear regression on your own table, split at random into train, validation and test."""

    kind: Literal["csv"] = "csv"
    file: FilePath
    """A table of numbers: a column for each feature, and then the target."""
    seed: Seed = 0
    """Which split to make."""

    def build(self) -> "Surface":
        from ga_vector.mock.regressions import table_regression

        return table_regression(self.file, self.seed)


class Region(Section):
    """The vectors in which one gene is within a range."""

    gene: Annotated[Integer, Field(ge=0)]
    """Which gene, counted from 0."""
    between: tuple[Number, Number]
    """`[low, high]`."""


class Faults(Section):
    """Ways to misbehave. A share is the chance that one request meets that fault."""

    seed: Seed = 0
    """Fixes which requests meet a fault, and each vector's noise."""
    latency: Seconds = 0
    """Seconds before every reply."""
    throttle: Probability = 0
    """The share answered with 429 and a Retry-After."""
    retry_after: Annotated[Integer, Field(ge=0)] = 1
    """The seconds that a 429 asks for."""
    error: Probability = 0
    """The share answered with 500, 502, 503 or 504."""
    drop: Probability = 0
    """The share whose connection is closed with no reply."""
    stall: Probability = 0
    """The share whose reply trickles and never ends."""
    truncate: Probability = 0
    """The share whose reply is cut short."""
    junk: Probability = 0
    """The share answered with 200 and an unusable body, such as NaN or a login page."""
    refuse: Probability = 0
    """The share answered with the text for a wrong key or a spent quota."""
    wrong: Probability = 0
    """The share answered in good form, but with the errors multiplied by a wrong factor."""
    wrong_factors: Annotated[tuple[Number, ...], Field(min_length=1)] = (0.001, 1000)
    """Each wrong answer takes one of these at random."""
    noise: Annotated[NonNegative, Field(le=1)] = 0
    """The relative standard deviation of each error. One vector always gets the same noise."""
    digits: Annotated[Count, Field(le=17)] | None = None
    """Round errors to this many significant digits."""
    reject: Region | None = None
    """Answer every vector in this region with 422."""

    @property
    def shares(self) -> dict[str, float]:
        names = "throttle", "error", "drop", "stall", "truncate", "junk", "refuse", "wrong"
        return {name: getattr(self, name) for name in names}

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        if round(total := sum(self.shares.values()), 9) > 1:
            raise ValueError(f"the shares add up to {total:g}. Lower them to 1 or less in all")
        return self


class MockSettings(Section):
    """The offline error server."""

    surface: Annotated[
        CourseSurface | RegressionSurface | PolynomialSurface | TableSurface,
        Field(discriminator="kind"),
    ] = CourseSurface()
    """The problem whose errors are served."""
    quota: Annotated[Integer, Field(ge=0)] | None = None
    """Requests that the server allows each key in any 24 hours. Default: no limit."""
    faults: Faults = Faults()
    """How the server misbehaves."""

"""A space for each kind of loaded `space` section."""

import os
from functools import singledispatch
from importlib.util import find_spec
from typing import Literal, TypeVar

import numpy as np

from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Outline
from ga_vector.section import Section
from ga_vector.settings.partition import PartitionSettings
from ga_vector.settings.permutation import PermutationSettings
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.space import SpaceSettings
from ga_vector.settings.tour import TourSettings
from ga_vector.settings.vector import VectorSettings
from ga_vector.spaces.base import Space
from ga_vector.spaces.partition import labels
from ga_vector.spaces.partition.crossover import Matched
from ga_vector.spaces.partition.mutation import Regroup
from ga_vector.spaces.partition.space import PartitionSpace
from ga_vector.spaces.permutation.crossover import PmxOrOrder
from ga_vector.spaces.permutation.mutation import Rearrange
from ga_vector.spaces.permutation.space import PermutationSpace
from ga_vector.spaces.tour import cities
from ga_vector.spaces.vector.crossover import Sbx
from ga_vector.spaces.vector.mutation import Gaussian
from ga_vector.spaces.vector.space import VectorSpace

MANY_STARTS = 100
"""More starts than this, and than the population, are taken for a log given by mistake."""

Operator = TypeVar("Operator", bound=Section)


def outline_of(settings: SpaceSettings) -> Outline:
    """What an evaluator is opened with. The space itself may have to wait for a server's start."""
    cities = settings.geometry() if isinstance(settings, TourSettings) else None
    return Outline(**vars(settings.naming()), cities=cities)


@singledispatch
def build_space(settings: SpaceSettings, search: SearchSettings) -> Space:
    raise NotImplementedError(type(settings))


@build_space.register
def _vectors(settings: VectorSettings, search: SearchSettings) -> Space:
    starts = settings.starts()
    if len(starts) > max(MANY_STARTS, search.population):
        raise InputError(
            f"space.start: has {len(starts):,} vectors, and each would cost a query. Keep the "
            "best few, raise search.population, or give a log of errors to --history."
        )
    return VectorSpace(
        settings.domain().encoding(starts),
        starts,
        _operator(search, "crossover", Sbx()),
        _operator(search, "mutation", Gaussian()),
    )


@build_space.register
def _partitions(settings: PartitionSettings, search: SearchSettings) -> Space:
    size, pieces = settings.size, min(settings.pieces, settings.size)
    start = np.unique(settings.start or [], return_inverse=True)[1]
    if settings.start is not None and (len(start) != size or start.max() >= pieces):
        raise InputError(
            f"space.start: must have {size} labels, with at most {pieces} different ones."
        )
    return PartitionSpace(
        labels.canonical(start.reshape(-1, size), pieces),
        pieces,
        _operator(search, "crossover", Matched()),
        _operator(search, "mutation", Regroup()),
    )


@build_space.register
def _permutations(settings: PermutationSettings, search: SearchSettings) -> Space:
    size = settings.size
    if settings.start is not None and sorted(settings.start) != list(range(size)):
        raise InputError(f"space.start: must list each of 0 to {size - 1} once.")
    return PermutationSpace(
        np.array(settings.start or [], np.min_scalar_type(size - 1)).reshape(-1, size),
        _operator(search, "crossover", PmxOrOrder()),
        _operator(search, "mutation", Rearrange()),
    )


@build_space.register
def _tours(settings: TourSettings, search: SearchSettings) -> Space:
    if find_spec("numba") is None:
        raise InputError("space.kind: tours need numba. Run: pip install 'ga-vector[tsp]'")
    from ga_vector.spaces.tour.groups import Groups
    from ga_vector.spaces.tour.space import TourSpace

    ids = settings.instance().ids
    starts = np.searchsorted(ids, settings.start if isinstance(settings.start, list) else [])
    crossover = _operator(search, "crossover", PmxOrOrder())
    mutation = _operator(search, "mutation", Rearrange())
    return TourSpace(
        cities.canonical(starts.reshape(-1, len(ids))),
        Groups(settings.geometry(), settings.groups, settings.neighbours),
        settings.merged_by,
        settings.random_share,
        crossover if search.crossover else None,
        mutation if search.mutation or not settings.local_search else None,
        min(settings.kicks, len(ids)) if settings.local_search else None,
        settings.threads or os.cpu_count(),
    )


def _operator(
    search: SearchSettings, key: Literal["crossover", "mutation"], default: Operator
) -> Operator:
    """The chosen operator, which must be of the same family as the space's default."""
    chosen = getattr(search, key) or default
    base: type[Section] = type(default).__bases__[0]
    family = base.__subclasses__()
    if type(chosen) not in family:
        kinds = ", ".join(kind.model_fields["kind"].default for kind in family)
        raise InputError(
            f"search.{key}.kind: {dict(chosen)['kind']} does not suit this space. "
            f"Use one of: {kinds}."
        )
    return chosen

"""Any table, saved in any accepted form, reads back equal or is refused."""

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.inputs.history import History
from ga_vector.inputs.vectors import read_starts
from tests.inputs.writers import BARE, NAMED

TABLES = 40
# Names that resemble those of errors or of bookkeeping, and are neither.
GENES = ["lr", "step_size", "loss_scale", "cost_ratio", "beta1", "beta2", "n_train", "max_time"]
ERRORS = ["train", "validation"]


def tables(errors):
    """Genes within ±10 and then errors above that, whole or rounded or of any size."""
    rng = np.random.default_rng(1)
    for _ in range(TABLES):
        rows, genes, digits = rng.integers(1, 6), int(rng.integers(1, 6)), rng.choice([0, 1, 3, 9])
        table = np.hstack(
            [rng.uniform(-9, 9, (rows, genes)), rng.uniform(11, 5000, (rows, errors))]
        )
        table[:, :genes] *= 10.0 ** rng.integers(-20, 1, genes) if digits == 9 else 1
        cell = (
            (lambda x: float(f"{x:.9g}"))
            if digits == 9
            else lambda x, d=digits: round(x, d or None)
        )
        yield rng, genes, [list(map(cell, row)) for row in table.tolist()]


@pytest.fixture
def check(tmp_path):
    refused = []

    def check(content, read, expected):
        file = tmp_path / "table"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            assert read(file).tolist() == expected, content
        except InputError as error:
            refused.append((content, error))

    yield check
    assert len(refused) <= TABLES // 4, refused


def history(genes, **options):
    def read(file):
        log = History(file, genes, ERRORS, lambda vectors: abs(vectors) <= 10, **options)
        return np.hstack([log.vectors, log.errors])

    return read


def starts(genes):
    return lambda file: read_starts(file, genes).vectors


@pytest.mark.parametrize("form", NAMED)
def test_a_history_with_its_columns_in_any_order(check, form):
    for rng, genes, rows in tables(errors=2):
        names, order = rng.permutation(GENES)[:genes].tolist(), rng.permutation(genes + 2)
        header, *shuffled = [[row[at] for at in order] for row in [names + ERRORS, *rows]]
        check(NAMED[form](header, shuffled), history(genes, parameters=dict.fromkeys(names)), rows)


@pytest.mark.parametrize("form", NAMED)
def test_a_history_of_a_space_without_names(check, form):
    for _, genes, rows in tables(errors=2):
        check(NAMED[form](GENES[:genes] + ERRORS, rows), history(genes), rows)


@pytest.mark.parametrize("form", BARE)
def test_a_history_of_bare_numbers(check, form):
    for _, genes, rows in tables(errors=2):
        check(BARE[form](rows), history(genes), rows)


@pytest.mark.parametrize("form", NAMED)
def test_named_starts(check, form):
    for _, genes, rows in tables(errors=0):
        check(NAMED[form](GENES[:genes], rows), starts(genes), rows)


@pytest.mark.parametrize("form", BARE)
def test_bare_starts(check, form):
    for _, genes, rows in tables(errors=0):
        check(BARE[form](rows), starts(genes), rows)

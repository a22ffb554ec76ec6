import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.mock.settings import PolynomialSurface, RegressionSurface, TableSurface
from ga_vector.mock.surfaces import squared_error


@pytest.mark.parametrize(
    ("settings", "genes"), [(RegressionSurface(genes=30), 30), (PolynomialSurface(degree=10), 11)]
)
def test_a_synthetic_problem_is_seeded_badly_scaled_and_overfitted(settings, genes):
    surface = settings.build()
    assert surface.start.shape == (genes,)
    assert np.abs(surface.start).max() <= 10
    sizes = np.linalg.norm(surface.train[:, :-1], axis=0)
    assert sizes.max() / sizes.min() > 1e9
    train, validation = surface(surface.start)
    assert train < min(validation, squared_error(surface.test, surface.start))
    assert settings.build()(surface.start) == (train, validation)
    assert settings.model_copy(update={"seed": 1}).build()(surface.start) != (train, validation)


def test_a_table_serves_its_mean_squared_error_and_a_start_within_bounds(tmp_path):
    features = np.random.default_rng(1).normal(size=(30, 2))
    table = np.column_stack([features, features @ [50, -3]])
    np.savetxt(tmp_path / "rows.csv", table, delimiter=",", header="a,b,target", comments="")
    surface = TableSurface(file=tmp_path / "rows.csv").build()
    errors = [*surface([1, 2]), squared_error(surface.test, [1, 2])]
    assert np.mean(errors) == pytest.approx(np.mean((features @ [1, 2] - table[:, 2]) ** 2))
    assert surface.start[0] == pytest.approx(10)


def test_a_table_needs_rows_to_split(tmp_path):
    (tmp_path / "rows.csv").write_text("1.5,2\n")
    with pytest.raises(InputError, match="at least 3 rows"):
        TableSurface(file=tmp_path / "rows.csv").build()

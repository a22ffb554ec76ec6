import numpy as np
import pytest

from ga_vector.core.batch import Origin
from ga_vector.results.lineage import Lineage
from ga_vector.views.report.births import birth
from ga_vector.views.report.diagrams import diagrams
from tests.support.finished import TOUR, finished, preset


@pytest.mark.parametrize(
    ("name", "seed"), [("sbx", 2), ("sbx", 3), ("sbx-bred", 1), ("roulette-bred", 1)]
)
def test_three_consecutive_generations_bred_and_made_progress(name, seed, tmp_path):
    run = preset(tmp_path / "run", name, seed=seed, budget=80)
    lineage, trials = Lineage(run), run.trials
    shown = diagrams(lineage)
    numbers = [diagram.generation for diagram in shown.generations]
    assert np.diff(numbers).tolist() == [1, 1]
    assert numbers[-1] <= lineage.born(run.best)
    totals = [trials.costs[each.population].sum() for each in lineage.batches[numbers[0] :][:4]]
    assert (np.diff(totals) < 0).all()
    assert len(set(shown.fitness.values())) == len(set(trials.costs[list(shown.fitness)]))
    for child in shown.children:
        assert trials[child.id].origin is Origin.OFFSPRING
        assert len(set(child.parents)) == 2
        parents = trials.candidates[list(trials[child.id].parents)]
        truth = np.array([*parents, lineage.crossed(child.id), trials.candidates[child.id]])
        read = np.array([[float(value) for value in stage.values] for stage in child.stages])
        assert read == pytest.approx(truth, rel=0.01, abs=0)
        assert np.array_equal(read[:, None] == read, truth[:, None] == truth)


def test_a_plain_generation_shows_each_child_and_the_genes_that_mutated(plain):
    for diagram in diagrams(Lineage(plain)).generations:
        batch = plain.trials.batches[diagram.generation]
        assert diagram.population == batch.population.tolist()
        assert [child.parents for child in diagram.children] == batch.parents.tolist()
        changed = np.array([child.stages[-1].strip for child in diagram.children]) == "changed"
        assert np.array_equal(changed, batch.candidates != batch.crossed)


def test_a_probe_or_a_model_step_is_never_drawn_as_a_child(default):
    lineage = Lineage(default)
    for origin in Origin.PROBE, Origin.MODEL:
        made = birth(lineage, int(np.flatnonzero(lineage.origins == origin)[-1]))
        assert [stage.title for stage in made.stages] == ["Stepped from", "Proposed"]


def test_a_tour_is_shown_by_each_citys_neighbours(tmp_path):
    run = finished(tmp_path / "run", None, ["length"], **TOUR)
    made = birth(Lineage(run), 12)
    tour = run.trials.candidates[12].tolist()
    assert len(made.genes) == 12
    for city, value in zip(made.genes, made.stages[-1].values, strict=True):
        place = tour.index(int(city))
        assert value == "{}, {}".format(*sorted([tour[place - 1], tour[(place + 1) % len(tour)]]))

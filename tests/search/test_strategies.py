from pathlib import Path

import numpy as np

from ga_vector.search.strategies import STRATEGIES
from tests.support.searching import best_cost, drive, new_search
from tests.test_docs import blocks


def test_the_manuals_strategy_needs_only_its_class_and_one_entry(monkeypatch):
    namespace = {"__name__": __name__}
    exec(blocks(Path(__file__).parents[2] / "docs/architecture.md", "python")[0][2], namespace)
    monkeypatch.setitem(STRATEGIES, "none", namespace["HillClimber"])
    search = new_search([5, 5], errors=1, guide="none")
    drive(search, lambda w: np.sum((w - 1) ** 2), 300)
    assert search.trials.batches[-1].activity == "climbing"
    assert best_cost(search) < 1

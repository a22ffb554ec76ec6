import json
import re
import shlex
from base64 import b64decode
from html import unescape

import numpy as np
import pytest

from ga_vector.core.objective import Objective
from ga_vector.core.picks import Pick
from ga_vector.mock.settings import PolynomialSurface
from ga_vector.mock.surfaces import course, squared_error
from ga_vector.results.lineage import Lineage
from ga_vector.results.picks import picked
from ga_vector.results.saved import SavedRun
from ga_vector.views.glossary import ORIGINS
from ga_vector.views.report import accounts, canvas, comparison, convergence, genes
from ga_vector.views.report.diagrams import diagrams
from ga_vector.views.report.page import render
from ga_vector.views.report.tradeoff import trade_off, unbeaten
from tests.support.finished import TOUR, finished, paraboloids, preset
from tests.support.runs import KEY, begin, error_server


def words_of(*runs):
    """The page's text, as one line."""
    body = render(runs).partition("<body>")[2].partition("<script>")[0]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


@pytest.fixture
def drawn(monkeypatch):
    """The axes of each chart, by its title."""
    charts = {}
    monkeypatch.setattr(canvas, "chart", lambda axes, title, *_: charts.setdefault(title, axes))
    return charts


def test_the_searchs_words_are_explained(default):
    text = words_of(default)
    for origin in set(Lineage(default).origins):
        assert f"{ORIGINS[origin].name} {ORIGINS[origin].meaning}" in text
    assert "origin" not in text


def test_a_short_run_claims_no_more_than_it_measured_and_says_how_to_go_on(tmp_path, drawn):
    lineage = Lineage(preset(tmp_path / "run", budget=5))
    sizes = genes.gene_sizes(lineage)
    probed = np.ptp(lineage.trials.candidates[lineage.answered], axis=0) > 0
    scales = np.array([row[sizes.columns.index("scale")] for row in sizes.rows])
    assert set(scales[~probed]) == {"not measured"}
    assert set(scales[probed]) != {"not measured"}
    convergence.approach(lineage)
    assert drawn["Distance from the final best"].lines[0].get_ydata()[-1] == 0


def test_a_refused_run_gives_the_cause_the_outlook_and_the_command(tmp_path):
    text = words_of(preset(tmp_path / "run", evaluator__mock__quota=6))
    assert re.search("Refused after .* quota is spent.*More queries should help", text)
    assert f"Go on ga-vector --resume {tmp_path / 'run'} " in text


def test_both_picks_have_their_test_error_on_a_mock_with_a_test_split(tmp_path):
    surface = PolynomialSurface(degree=5, rows=8, seed=1)
    changes = {"space__start": "server", "evaluator__mock__surface": surface.model_dump()}
    run = preset(tmp_path / "run", **changes)
    text, test = words_of(run), surface.build().test
    for pick in Pick:
        vectors = run.trials.candidates[picked(run, pick).ids]
        shown = re.search(rf"the {pick} vector .*? Test error (\S+)", text)[1]
        mean = np.mean([squared_error(test, vector) for vector in vectors])
        assert float(shown) == pytest.approx(mean, rel=1e-3)


def test_parameters_are_shown_by_name_and_in_their_own_values(tmp_path):
    parameters = {
        "rate": {"low": 0.1, "high": 1, "log": True},
        "k<i>": {"choices": ["<b>", "poly"]},
    }
    space = {"kind": "vector", "parameters": parameters}
    run = finished(tmp_path / "run", lambda rows: np.ones((len(rows), 2)), space=space, budget=30)
    best, text = run.scored(run.best).parameters, words_of(run)
    assert f"{json.dumps(best)} Copy the best parameters" in text
    assert [row[0] for row in genes.gene_sizes(Lineage(run)).rows] == list(parameters)
    for child in diagrams(Lineage(run)).children:
        assert child.genes == list(parameters)
        assert {stage.values[1] for stage in child.stages} <= {"<b>", "poly"}


def test_a_partition_is_pictured_and_its_steps_keep_their_names(tmp_path):
    run = preset(tmp_path / "run", "partition", budget=120)
    lineage, best = Lineage(run), run.trials.candidates[run.best]
    pieces = [piece.items for piece in genes.pieces(lineage)]
    assert sorted(pieces) == sorted(np.flatnonzero(best == k).tolist() for k in set(best))
    text = words_of(run)
    assert all(" ".join(map(str, items)) in text for items in pieces)
    for child in diagrams(lineage).children:
        assert child.is_bred == (lineage.crossed(child.id) is not None)
        if lineage.origins[child.id] == "model":
            assert f"#{child.id} model step" in text


@pytest.mark.parametrize("penalty", [{"objective__shrinkage": 0.01}, {"objective__gap": 1}])
def test_the_slider_keeps_the_runs_penalty_and_its_advice_holds(penalty, tmp_path, cli):
    run = preset(tmp_path / "run", **penalty)
    trade = trade_off(Lineage(run), "")

    def errors(choice):
        return pytest.approx([float(choice["first"]), float(choice["second"])], rel=0.02)

    assert trade.choices[trade.chosen]["aim"] == str(run.trials.objective)
    assert run.trials.errors[run.best] == errors(trade.choices[trade.chosen])
    [double] = [each for each in trade.choices if "train + 2·validation" in each["aim"]]
    assert course()(np.array(json.loads(double["candidate"]))) == errors(double)
    if run.trials.objective.shrinkage:
        assert "--resume" not in words_of(run)
        return
    assert cli(double["command"])[0] == 0
    resumed = SavedRun.open(run.folder)
    assert str(resumed.trials.objective) == double["aim"]
    assert resumed.trials.errors[resumed.best] == errors(double)


def test_the_sliders_command_takes_any_name(tmp_path):
    run = finished(tmp_path / "run", names=["a.b", "$(c) 'd'"], search={})
    trade = trade_off(Lineage(run), "")
    words = shlex.split(trade.choices[trade.chosen]["command"])
    assert json.loads(words[3].removeprefix("objective=")) == dict.fromkeys(run.names, 1)


def test_free_answers_are_in_the_header_and_spread_along_the_chart(tmp_path, monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    with error_server() as server:
        begin(tmp_path / "first", server.url)
        begin(tmp_path / "second", server.url, budget=3)
    run = SavedRun.open(tmp_path / "second")
    lineage, text = Lineage(run), words_of(run)
    assert run.totals.reused > 15
    assert f"and {run.totals.reused} answers that came free" in text
    assert "Fitness against evaluations" in text
    assert len(set(canvas.Timeline.of(lineage).places(lineage))) == len(run.trials)
    rows = accounts.spending(lineage).values()
    assert sum(row.free for row in rows) == run.totals.reused
    assert sum(row.spent for row in rows) == run.totals.queries


def test_the_table_of_queries_adds_up(plain, tmp_path):
    faults = {"wrong": 0.1, "throttle": 0.15, "retry_after": 0}
    paid = preset(
        tmp_path / "run", budget=40, space__start="server", evaluator__mock__faults=faults
    )
    for run in paid, plain:
        rows = accounts.spending(Lineage(run)).values()
        assert sum(row.spent for row in rows) == run.totals.queries
        assert sum(row.failed for row in rows) == run.totals.failed > 0
        assert sum(row.free for row in rows) == 0


def test_trials_that_wait_for_a_person_are_not_yet_spent(tmp_path, cli):
    file, folder = tmp_path / "manual.yaml", tmp_path / "run"
    file.write_text("{space: {start: [0, 0], bounds: [-1, 1]}, evaluator: {kind: manual}}")
    cli(f"--config {file} --runs {tmp_path} --name run")
    cli(f"ask {folder} -n 4")
    cli(f"tell {folder} 0 3")
    rows = accounts.spending(Lineage(SavedRun.open(folder)))
    assert {name: row.spent for name, row in rows.items()} == {"start": 1}


def test_a_comparison_has_a_winner_one_unit_and_visible_differences(tmp_path):
    def space(last):
        return {"kind": "vector", "start": [1.23456789] * 11 + [last], "bounds": [-10, 10]}

    slow = finished(tmp_path / "slow", space=space(8), budget=60)
    quick = finished(tmp_path / "quick", space=space(9), search={})
    lineages = {"slow": Lineage(slow), "quick": Lineage(quick)}
    assert comparison.verdict(lineages).startswith("quick did best")
    assert all("× lower" in gain for gain in comparison.gains(lineages).values())
    assert comparison.differences([slow, quick]) == [
        ["space.start[0][11]", "8.0", "9.0"],
        ["search.guide", "none", "auto"],
    ]
    longer = finished(tmp_path / "longer", space=space(8) | {"start": [1.23456789] * 13}, budget=1)
    assert all(one != other for _, one, other in comparison.differences([slow, longer]))


def test_runs_with_other_weights_have_no_winner(plain, tmp_path):
    other = finished(tmp_path / "run", objective={"train": 2}, budget=1)
    assert "none is called the best" in words_of(plain, other)


def first_error(change):
    return {"function": lambda vectors: change(paraboloids(vectors)[:, :1]), "names": ["score"]}


ODD_RUNS = {
    "one evaluation": {"budget": 1},
    "a thousand genes": {"genes": 1000, "budget": 20},
    "one gene": {"genes": 1},
    "no answer": {"function": lambda vectors: np.nan * paraboloids(vectors), "budget": 3},
    "three errors": {"function": lambda vectors: vectors, "names": "xyz"},
    "always zero": first_error(np.zeros_like),
    "negative and maximised": first_error(np.negative) | {"objective": {"goal": "maximise"}},
    "across zero": first_error(lambda errors: np.sinh(10 * (errors - 3).clip(max=9))),
    "huge": first_error(lambda errors: 1.7e308 * np.cos(9 * errors)),
    "tiny": first_error(lambda errors: 1e-320 * errors),
    "a tour": {"function": None, **TOUR},
}


@pytest.mark.parametrize("case", ODD_RUNS)
def test_odd_runs_are_reported(case, tmp_path):
    run = finished(tmp_path / "run", **ODD_RUNS[case])
    html = render([run])
    assert ("Fitness against queries" in html) == (case != "no answer")
    assert ("Chart: The best tour" in html) == (case == "a tour")
    assert ("<h2>Genes" in html) == (case not in ("a tour", "no answer"))
    charts = [b64decode(chart).decode() for chart in re.findall(r"base64,([^\"]+)", html)]
    for text in (re.sub(r"base64,[^\"]+|The last failure: .*", "", html), *charts):
        assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_long_runs_page_stays_small(tmp_path):
    search = {"guide": "none", "population": 1000}
    assert len(render([finished(tmp_path / "run", budget=20_000, search=search)])) < 2_000_000


@pytest.mark.parametrize("seed", range(5))
def test_the_front_is_the_unbeaten_pairs(seed):
    pairs = np.random.default_rng(seed).integers(12, size=(40, 2)).astype(float)
    beaten = [((pairs <= pair).all(1) & (pairs < pair).any(1)).any() for pair in pairs]
    assert np.array_equal(pairs[unbeaten(pairs)], np.unique(pairs[~np.array(beaten)], axis=0))


def test_the_objective_is_written_as_a_formula():
    objective = Objective(("train", "validation"), (1, -2), gap=0.5)
    assert str(objective) == "minimise train − 2·validation + 0.5·|train − validation|"

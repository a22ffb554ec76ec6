"""`--pick`, and what the summary says to choose by."""

import json
import re
import shutil

import numpy as np
import pytest

from ga_vector.core.batch import Origin
from ga_vector.core.picks import Pick
from ga_vector.mock.settings import PolynomialSurface
from ga_vector.mock.surfaces import squared_error
from ga_vector.results.picks import compare, picked
from ga_vector.results.saved import SavedRun
from tests.support.finished import CONFIGS, finished, paraboloids, preset

SURFACE = PolynomialSurface(degree=5, rows=8, seed=1)
FEW_ROWS = {"space__start": "server", "evaluator__mock__surface": SURFACE.model_dump()}


@pytest.fixture(scope="module")
def converged(tmp_path_factory):
    return preset(tmp_path_factory.mktemp("runs") / "run", **FEW_ROWS)


@pytest.fixture
def copy(converged, tmp_path):
    return shutil.copytree(converged.folder, tmp_path / "run")


def asked(run):
    return [id for id in range(len(run.trials)) if run.trials[id].origin is Origin.GENERALISING]


def exported(cli, run, out, pick):
    status, said, _ = cli(f"export {run} --out {out} --pick {pick}")
    assert status == 0
    return json.loads((out / "output.txt").read_text()), said


def test_the_summary_offers_the_pick_and_gives_the_test_error_of_both(cli, tmp_path):
    surface = json.dumps(SURFACE.model_dump())
    _, summary, _ = cli(
        f"--config {CONFIGS / 'sbx.yaml'} --runs {tmp_path} --name run --start server "
        f"--set 'evaluator.mock.surface={surface}'"
    )
    assert re.search(r"10 generalising vectors answered.*estimates [\d.]+% less error", summary)
    assert f"export {tmp_path / 'run'} --out export --pick generalising\n" in summary

    run, hand_ins = SavedRun.open(tmp_path / "run"), {}
    for pick in Pick:
        hand_ins[pick], _ = exported(cli, run.folder, tmp_path / pick, pick)
        mean = np.mean([squared_error(SURFACE.build().test, each) for each in hand_ins[pick]])
        assert float(re.search(rf"{pick} pick ([\d.]+\d)", summary)[1]) == pytest.approx(mean, 1e-3)
    assert hand_ins[Pick.GENERALISING] == run.trials.candidates[asked(run)].tolist()
    assert hand_ins[Pick.BEST][0] == run.trials.candidates[run.trials.lowest].tolist()
    assert len(set(map(tuple, hand_ins[Pick.BEST] + hand_ins[Pick.GENERALISING]))) == 20
    trace = (tmp_path / "generalising/generations/generations_3.txt").read_text("utf-8")
    assert json.loads(trace.splitlines()[2]) == hand_ins[Pick.GENERALISING][2]


def test_submit_sends_the_first_of_the_pick_or_says_why_not(cli, converged, copy, tmp_path):
    status, out, _ = cli(f"submit {copy} --pick generalising")
    first = converged.trials.candidates[asked(converged)[0]]
    assert (status, json.loads(out.splitlines()[0])) == (0, first.tolist())

    short = preset(tmp_path / "short", budget=5)
    status, out, err = cli(f"submit {short.folder} --pick generalising")
    assert json.loads(out.splitlines()[0]) == short.trials.candidates[short.best].tolist()
    assert re.search("has not got as far.*The best goes instead", err)


def test_only_answered_vectors_are_handed_in(cli, converged, tmp_path):
    run = preset(
        tmp_path / "run", budget=int(converged.queries_at[asked(converged)[3]]), **FEW_ROWS
    )
    vectors, said = exported(cli, run.folder, tmp_path / "out", "generalising")
    answered = run.trials.candidates[run.trials.ranked()].tolist()
    assert len(set(map(tuple, vectors))) == 10
    assert all(vector in answered for vector in vectors)
    assert re.search(r"stopped with (\d) generalising.*\n.*\1 generalising vectors, then the", said)

    assert picked(preset(run.folder, budget=199), Pick.GENERALISING).generalising == 10


def test_the_pick_is_of_the_present_objective_only(converged, copy):
    spent, old = converged.totals.queries, asked(converged)
    reseeded = preset(copy, seed=7)
    assert picked(reseeded, Pick.GENERALISING).ids.tolist() == asked(reseeded) == old

    reweighted = preset(copy, objective__validation=3, budget=spent + 1)
    assert picked(reweighted, Pick.GENERALISING).ids.tolist() == reweighted.leaders.tolist()
    assert compare(reweighted.settings, reweighted.trials, wary=True).generalising == 0

    done = preset(copy, budget=199)
    assert picked(done, Pick.GENERALISING).ids.tolist() == asked(done)[10:] != []


def rugged(vectors):
    return np.abs(paraboloids(vectors) - 3) ** 0.7 + np.sin(5 * vectors).sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"budget": 12}, "has not got as far"),
        ({"budget": 199}, "promises no gain"),
        ({"budget": 60, "function": rugged}, "no trusted model"),
        ({"objective": {"gap": 1}}, "no gap or shrinkage"),
        ({"search": {"guide": "none"}}, "search.guide=auto"),
    ],
)
def test_without_an_offer_the_pick_says_why_and_gives_the_best(changes, reason, cli, tmp_path):
    run = finished(tmp_path / "run", **{"genes": 4, "search": {}, "budget": 20} | changes)
    vectors, said = exported(cli, run.folder, tmp_path / "out", "generalising")
    assert reason in said
    assert "the 10 best" in said
    assert vectors == run.trials.candidates[run.leaders].tolist()


def test_a_bred_run_gets_its_generalising_vectors_by_the_advised_resume(tmp_path):
    run = preset(tmp_path / "run", "sbx-bred", **FEW_ROWS)
    assert "--set search.guide=auto" in picked(run, Pick.GENERALISING).shortfall
    assert picked(preset(run.folder, search__guide="auto"), Pick.GENERALISING).generalising == 10


def test_a_mock_whose_table_is_gone_has_no_test_error(tmp_path):
    table = tmp_path / "table.csv"
    np.savetxt(table, np.random.default_rng(0).normal(size=(30, 3)), delimiter=",")
    surface = {"kind": "csv", "file": str(table)}
    run = preset(
        tmp_path / "run", budget=4, space__start="server", evaluator__mock__surface=surface
    )
    assert list(compare(run.settings, run.trials, wary=True).test_errors) == [Pick.BEST]
    table.unlink()
    assert compare(run.settings, run.trials, wary=True).test_errors == {}

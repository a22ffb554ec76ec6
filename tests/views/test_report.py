import json
import os
import re
import shutil
from base64 import b64decode
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from ga_vector.core.objective import Objective
from ga_vector.results.lineage import Lineage
from ga_vector.views.report.accounts import comparable
from ga_vector.views.report.diagrams import diagrams
from ga_vector.views.report.page import render
from ga_vector.views.report.tradeoff import unbeaten
from tests.support.finished import TOUR, bowls, finished, holed

MARKUP = "</script><img src=x onerror=alert(1)>$\\frac{"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def guided(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("runs") / "guided", search={}, budget=200)


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("runs") / "classic", holed)


@contextmanager
def opened(browser, runs, folder):
    """The report in an offline browser, which must neither complain nor fetch anything."""
    path = folder / "report.html"
    path.write_text(render(runs), encoding="utf-8")
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(offline=True, permissions=permissions) as context:
        page, complaints, requests = context.new_page(), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        for width in 390, 1200:
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        yield page
        assert complaints == []
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


def test_a_guided_run_has_every_part_and_a_slider_along_the_true_front(browser, guided, tmp_path):
    with opened(browser, [guided], tmp_path) as page:
        assert page.locator("h2").all_inner_texts() == [
            *("Progress", "Trade-off", "Genes", "The model", "The best answers"),
            *("Generations", "Queries", "Settings"),
        ]
        assert page.locator(".genes th").all_inner_texts() == ["gene", "start", "best", "scale"]
        assert page.locator(".diagram").count() == 3

        chooser, places = page.locator(".chooser"), set()
        assert chooser.locator(".badge").inner_text() == "predicted"
        assert chooser.locator("[data-field=a]").inner_text() == "0.5"
        for key in ("ArrowLeft", "Home", "End"):
            chooser.locator("input").press(key)
            chooser.locator("button").click()
            copied = json.loads(page.evaluate("navigator.clipboard.readText()"))
            a, b = (float(chooser.locator(f"[data-field={w}]").inner_text()) for w in "ab")
            assert copied == pytest.approx([a + 2 * b] * 3, abs=1e-3)
            places.add(page.locator(".marker").get_attribute("style"))
        assert len(places) == 3


def test_runs_are_compared_on_one_page_that_prints(browser, guided, classic, tmp_path):
    with opened(browser, [guided, classic], tmp_path) as page:
        assert page.locator("h1").all_inner_texts() == ["2 runs compared", "guided", "classic"]
        differences = page.locator(".differences td:first-child").all_inner_texts()
        assert differences == ["budget", "search.guide"]
        assert page.locator("#run-2 .chooser").count() == 0
        assert f"{classic.totals.failed} failed" in page.locator("#run-2").inner_text()
        assert 5 < page.pdf().count(b"/Type /Page\n") < 14


def test_names_stay_text(browser, tmp_path):
    run = finished(tmp_path / "<b>run", names=[MARKUP, "_other"], search={})
    with opened(browser, [run], tmp_path) as page:
        assert page.locator("h1").inner_text() == "<b>run"
        assert MARKUP in page.locator(".weights").inner_text()


def first_error(change):
    return {"function": lambda vectors: change(bowls(vectors)[:, :1]), "names": ["score"]}


ODD_RUNS = {
    "one evaluation": {"budget": 1},
    "a thousand genes": {"genes": 1000, "budget": 20},
    "one gene": {"genes": 1},
    "no answer": {"function": lambda vectors: np.nan * bowls(vectors), "budget": 3},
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
    assert ("Chart: The best candidate" in html) == (case == "a tour")
    assert ("<h2>Genes" in html) == (case not in ("a tour", "no answer"))
    charts = [b64decode(chart).decode() for chart in re.findall(r"base64,([^\"]+)", html)]
    for text in (re.sub(r"base64,[^\"]+", "", html), *charts):
        assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_long_runs_page_stays_small(tmp_path):
    search = {"guide": "none", "population": 1000}
    assert len(render([finished(tmp_path / "run", budget=20_000, search=search)])) < 2_000_000


def test_diagrams_show_consecutive_generations_and_the_genes_that_mutated(classic):
    shown = diagrams(Lineage(classic))
    assert np.diff([diagram.generation for diagram in shown]).tolist() == [1, 1]
    for diagram in shown:
        batch = classic.trials.batches[diagram.generation]
        assert diagram.population == batch.population.tolist()
        assert [child.parents for child in diagram.children] == batch.parents.tolist()
        changed = np.array([child.final for child in diagram.children]) == "changed"
        assert np.array_equal(changed, batch.candidates != batch.crossed)


def test_diagrams_of_a_guided_run_account_for_every_evaluation_between_them(guided):
    shown = diagrams(Lineage(guided))
    spanned = guided.trials.batches[shown[0].generation : shown[-1].generation + 1]
    counts = [diagram.size + sum(diagram.skipped.values()) for diagram in shown]
    assert sum(counts) == sum(map(len, spanned))


@pytest.mark.parametrize("seed", range(5))
def test_the_front_is_the_unbeaten_pairs(seed):
    pairs = np.random.default_rng(seed).integers(12, size=(40, 2)).astype(float)
    beaten = [((pairs <= pair).all(1) & (pairs < pair).any(1)).any() for pair in pairs]
    assert np.array_equal(pairs[unbeaten(pairs)], np.unique(pairs[~np.array(beaten)], axis=0))


def test_runs_with_other_weights_are_not_comparable(guided, classic, tmp_path):
    assert comparable([guided, classic])
    assert not comparable([guided, finished(tmp_path / "run", objective={"train": 2}, budget=1)])


def test_the_objective_is_written_as_a_formula():
    objective = Objective(("train", "validation"), (1, -2), gap=0.5)
    assert str(objective) == "minimise train − 2·validation + 0.5·|train − validation|"

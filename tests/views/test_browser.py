"""The report as people meet it: on a screen, on a phone, on the clipboard and on paper."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from io import BytesIO

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from ga_vector.core.picks import Pick
from ga_vector.results.lineage import Lineage
from ga_vector.results.picks import picked
from ga_vector.views.report.diagrams import diagrams
from ga_vector.views.report.page import render
from tests.support.finished import finished

MARKUP = "</script><img src=x onerror=alert(1)>$\\frac{"
HIDDEN = """[...document.querySelectorAll("body *")]
    .filter(each => each.scrollWidth > each.clientWidth + 1 && each.clientWidth
        || each.matches("code") && each.scrollHeight > each.clientHeight + 1 && each.clientHeight)
    .map(each => each.outerHTML.slice(0, 80))"""
LABEL_SIZES = """[...document.images].map(image => {
    const drawing = atob(image.currentSrc.split(",")[1]);
    const [, points] = drawing.match(/width="([\\d.]+)pt"/);
    return drawing.match(/font(?:-size)?: ([\\d.]+)px/)[1] * image.width / points;
})"""
BACKGROUND = "getComputedStyle(document.documentElement).backgroundColor"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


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
        assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}


def copied(page, what):
    page.get_by_role("button", name=f"Copy {what}").click()
    return json.loads(page.evaluate("navigator.clipboard.readText()"))


def test_the_best_heads_the_page_and_each_button_copies_what_it_names(browser, default, tmp_path):
    with opened(browser, [default], tmp_path) as page:
        assert page.locator("code").first.bounding_box()["y"] < 400
        assert page.locator("button").first.inner_text() == "Copy the best vector"
        for pick in Pick:
            first = default.trials.candidates[picked(default, pick).ids[0]]
            assert copied(page, f"the {pick} vector") == first.tolist()


def test_paper_holds_three_generations_on_one_sheet(browser, default, tmp_path):
    with opened(browser, [default], tmp_path) as page:
        sheets = PdfReader(BytesIO(page.pdf(format="A4"))).pages
    texts = [" ".join(sheet.extract_text().split()) for sheet in sheets]
    assert len(texts) <= 7
    assert all(repr(gene) in texts[0] for gene in default.trials.candidates[default.best].tolist())
    [text] = [text for text in texts if "Generations" in text]
    for name in "rank selection", "simulated binary crossover (SBX)", "Gaussian mutation":
        assert name in text
    shown = diagrams(Lineage(default))
    assert len(shown.children) == 3
    for child in shown.children:
        assert re.search("Parent 1 ?#{} Parent 2 ?#{}".format(*child.parents), text)
        for row in zip(child.genes, *(stage.values for stage in child.stages), strict=True):
            assert " ".join(row) in text


def test_a_dark_phone_shows_everything_legibly(browser, default, plain, tmp_path):
    with opened(browser, [default, plain], tmp_path) as page:
        assert page.locator("h1").all_inner_texts() == ["2 runs compared", "default", "plain"]
        page.set_viewport_size({"width": 390, "height": 800})
        page.emulate_media(color_scheme="dark")
        page.reload()
        assert page.evaluate(HIDDEN) == []
        assert min(page.evaluate(LABEL_SIZES)) > 9
        assert max(map(int, re.findall(r"\d+", page.evaluate(BACKGROUND)))) < 50
        page.emulate_media(media="print")
        assert page.evaluate(BACKGROUND) == "rgb(255, 255, 255)"


def test_the_slider_follows_the_true_front_and_names_stay_text(browser, tmp_path):
    run = finished(tmp_path / "<b>run", names=[MARKUP, "_other"], search={}, budget=200)
    with opened(browser, [run], tmp_path) as page:
        assert page.locator("h1").inner_text() == "<b>run"
        assert page.locator(".chooser .badge").inner_text() == "predicted"
        places = set()
        for key, weight in ("ArrowRight", 1.1), ("Home", 0), ("End", 1000):
            page.locator(".chooser input").press(key)
            aim = page.locator("[data-field=aim]").text_content()
            assert aim == f"minimise {MARKUP}" + f" + {weight}·_other" * bool(weight)
            truth = (1 + 2 * weight) / (1 + weight)
            assert copied(page, "the prediction") == pytest.approx([truth] * 3, abs=1e-3)
            places.add(page.locator(".marker").get_attribute("style"))
        assert len(places) == 3

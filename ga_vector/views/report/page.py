"""Puts the sections together as one page."""

from collections.abc import Sequence

import matplotlib.style
from jinja2 import Environment, PackageLoader, StrictUndefined

from ga_vector.core.wording import counted
from ga_vector.results.lineage import Lineage
from ga_vector.results.saved import SavedRun
from ga_vector.views import advice, glossary, words
from ga_vector.views.report import (
    accounts,
    canvas,
    comparison,
    convergence,
    genes,
    result,
    settings,
)
from ga_vector.views.report.diagrams import diagrams
from ga_vector.views.report.predictions import predictions
from ga_vector.views.report.tradeoff import trade_off


def render(runs: Sequence[SavedRun], program: str = "ga-vector") -> str:
    """The HTML of a report on one run, or of a comparison followed by a report on each."""
    names = [run.folder.resolve().name for run in runs]
    if len(set(names)) < len(names):
        names = [str(run.folder) for run in runs]
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "number": words.number,
        "counted": counted,
        "thousands": "{:,}".format,
    }
    templates.globals |= {
        "words": words,
        "program": program,
        "advice": advice,
        "glossary": glossary,
        "canvas": canvas,
        "result": result,
        "accounts": accounts,
        "settings": settings,
        "comparison": comparison,
        "convergence": convergence,
        "genes": genes,
        "diagrams": diagrams,
        "predictions": predictions,
        "trade_off": trade_off,
    }
    # The template draws each chart as it reaches it. A user's own matplotlibrc has no say.
    with matplotlib.style.context(["default", canvas.STYLE]):
        lineages = {name: Lineage(run) for name, run in zip(names, runs, strict=True)}
        return templates.get_template("page.html").render(lineages=lineages)

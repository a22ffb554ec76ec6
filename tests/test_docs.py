"""The manual's links resolve, and its examples run in order, in a folder fresh from `init`."""

import json
import os
import re
import runpy
import shlex
import sys
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ga_vector.client
from ga_vector.cli import app
from ga_vector.cli.init import init
from tests.support.service import service

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_COMMANDS = [
    ROOT / f"docs/{name}.md"
    for name in (
        "command-line",
        "course",
        "evaluators",
        "hyper-parameters",
        "leaderboard",
        "mock",
        "report",
        "simulator",
    )
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.(?:py|yaml))\n")
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings. A repeated heading gets a number."""
    headings = re.findall(r"(?m)^#+ +(.*)", prose(page))
    slugs = Counter(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)
    return {*slugs, *(f"{slug}-{n}" for slug, count in slugs.items() for n in range(1, count))}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    broken = []
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


def blocks(page, language):
    found = BLOCK.finditer(page.read_text(encoding="utf-8"))
    return [block for block in found if block[1] == language]


@pytest.fixture
def project(page, tmp_path, monkeypatch):
    """Holds each file that the page shows under a `# name` line."""
    init(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for block in blocks(page, "python") + blocks(page, "yaml"):
        if name := FILE_NAME.match(block[2]):
            (tmp_path / name[1]).write_text(block[2], encoding="utf-8")
    yield tmp_path
    ga_vector.client.calls._close()
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, project):
    namespace = {"__name__": "example"}
    for block in blocks(page, "python"):
        lines_before = "\n" * block.string.count("\n", 0, block.start(2))
        exec(compile(lines_before + block[2], page, "exec"), namespace)


def succeed(line):
    result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_commands_run(page, project):
    script = "".join(block[2] for block in blocks(page, "sh")).replace("\\\n", "")
    for line in script.replace("python main.py", "ga-vector").splitlines():
        succeed(line)


@pytest.mark.parametrize("page", [ROOT / "docs" / "simulator.md"], ids=lambda page: page.name)
def test_the_service_example_fits_the_decay(page, project):
    misses = runpy.run_path("decay.py")["misses"]

    def simulate(request):
        return json.dumps({"result": {"misses": misses(**json.loads(request.body)["inputs"])}})

    with service(simulate) as server:
        succeed(f"ga-vector --config service.yaml --name fit --url {server.url}")
    best = ga_vector.open_run("runs/fit").best.parameters
    assert best == pytest.approx({"size": 5, "rate": 0.5}, rel=0.01)

"""What `report` and `export` say besides their files."""

from typer.testing import CliRunner

from ga_vector import optimise
from ga_vector.cli import app


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def test_escape_codes_in_names_are_shown_as_text(tmp_path, recwarn):
    def errors(genes):
        return {"red\x1b[31m": genes @ genes, "size": 1.0}

    run = optimise(errors, (-1, 1), [0.5, 0.5], budget=4, runs=tmp_path, name="wipe\x1b[2J")
    said = invoke("report", run.folder) + "".join(str(each.message) for each in recwarn)
    page = (run.folder / "report.html").read_text(encoding="utf-8")
    assert "\x1b" not in said + page
    assert r"red\x1b[31m" in page


def test_only_the_export_of_a_mock_run_says_that_it_is_one(tmp_path):
    mock = optimise("mock", (-10, 10), [0] * 11, budget=3, runs=tmp_path)
    real = optimise(lambda genes: genes @ genes, (-1, 1), [0.5], budget=3, runs=tmp_path)
    assert "mock server" in invoke("export", mock.folder, "--out", tmp_path / "a")
    assert "mock server" not in invoke("export", real.folder, "--out", tmp_path / "b")

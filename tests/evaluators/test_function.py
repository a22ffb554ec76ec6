import numpy as np
import pytest

from ga_vector import optimise
from ga_vector.core.secrets import remember
from ga_vector.evaluators.base import Rejected
from ga_vector.evaluators.function import Function
from tests.support.fitness import write_module

SETTINGS = """
budget: 3
space: {{genes: 2, bounds: [-1, 1]}}
evaluator: {{kind: function, function: "{name}:loss"}}
"""


def test_a_function_gets_its_own_copy_with_wide_integers():
    def vandal(labels):
        labels *= 200
        return labels.sum()

    labels = np.array([1, 2], np.uint8)
    assert Function(vandal, ("value",)).evaluate(labels) == [600]
    assert labels.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda genes: genes[5], r"raised IndexError.*test_function.py, line \d+"),
        (lambda genes, data: 1, "missing 1 required positional argument: 'data'$"),
        (lambda genes: None, "expected one number.*got None"),
        (lambda genes: (1, 2), r"see evaluator.errors.*got \(1, 2\)"),
    ],
)
def test_a_failure_says_what_and_where(function, message):
    with pytest.raises(Rejected, match=message):
        Function(function, ("value",)).evaluate(np.zeros(2))


def test_the_module_beside_the_settings_wins_and_is_found_on_resume(tmp_path, monkeypatch):
    for folder in "configs", "work", "elsewhere":
        (tmp_path / folder).mkdir()
    name = write_module(tmp_path / "configs", "def loss(genes): return 1")
    (tmp_path / "work" / f"{name}.py").write_text("def loss(genes): return 2")
    (config := tmp_path / "configs" / "search.yaml").write_text(SETTINGS.format(name=name))
    monkeypatch.chdir(tmp_path / "work")
    optimise(config=config, runs=tmp_path, name="run")
    monkeypatch.chdir(tmp_path / "elsewhere")
    run = optimise(runs=tmp_path, name="run", resume=True, budget=5, workers={"processes": 1})
    assert run.fitness.tolist() == [1] * 5


@pytest.mark.parametrize("key", ["hush", "hush-" + "4Fq8zzR1mW0pLx7" * 8])
@pytest.mark.parametrize("workers", [1, {"processes": 1}])
def test_the_key_is_masked_in_what_a_function_raises_or_returns(tmp_path, caplog, key, workers):
    remember(key)
    calls = []

    def leaking(genes):
        calls.append(genes)
        if len(calls) == 2:
            raise ValueError(f"no access for {key}")
        return f"denied to {key}" if len(calls) == 3 else 1.0

    optimise(leaking, (0, 9), [1, 2], errors=["value"], budget=5, workers=workers, runs=tmp_path)
    assert "no access for ***" in caplog.text
    assert "denied to ***" in caplog.text
    assert not any(b"hush" in path.read_bytes() for path in tmp_path.rglob("*.*"))

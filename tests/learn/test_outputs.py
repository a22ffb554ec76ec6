import re
import runpy
import shutil
import subprocess
import sys
from itertools import product
from statistics import mean
from textwrap import dedent

import numpy as np
import pytest
from rich.console import Console

from benchmarks.learn import TRAINING, read_table, steps
from ga_vector.core.errors import InputError
from ga_vector.learn import outputs
from ga_vector.learn.machine import FEATURES, START, STATES, Action
from ga_vector.learn.order import load_order
from ga_vector.learn.rules import last_label, merge
from ga_vector.learn.settings import LearnSettings
from ga_vector.learn.verification import verify
from ga_vector.learn.view import print_trace
from tests.support.policies import END, FAST, SLOW


@pytest.fixture(scope="module")
def met():
    return verify(FAST, 3, np.random.default_rng(0)).met


@pytest.fixture
def order_of(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def load(source, items=(3, 1, 2, 1), key="score", function="rank", **settings):
        (tmp_path / "mine.py").write_text(dedent(source), encoding="utf-8")
        given = {key: tmp_path / f"mine:{function}", "items": items, **settings}
        return load_order(LearnSettings(**given))

    yield load
    sys.modules.pop("mine", None)


def arranger(folder, texts):
    outputs.write(folder / "out", texts)
    return runpy.run_path(str(folder / "out" / "procedure.py"))["arrange"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("in_turn", [True, False])
def test_rules_do_as_the_policy_does(seed, in_turn):
    rng = np.random.default_rng(seed)
    policy, met = rng.integers(len(Action), size=STATES), rng.random(STATES) < 0.05
    met &= FEATURES[-1] != START
    rules = merge(policy, met, in_turn=in_turn)
    for state in np.flatnonzero(met).tolist():
        actions = [rule.action for rule in rules if rule.states >> state & 1]
        assert set(actions[:1] if in_turn else actions) == {policy[state]}


@pytest.mark.parametrize(("policy", "mean_steps"), [(SLOW, 33.54), (FAST, 28.67)])
def test_the_table_and_the_procedure_sort(policy, mean_steps, order_of, tmp_path):
    met = verify(policy, 3, np.random.default_rng(0)).met
    texts = outputs.files(policy, met, order_of("def rank(item): return item"))
    rows, arrange = read_table(texts["transitions.csv"]), arranger(tmp_path, texts)
    assert len(rows) < met.sum()
    assert round(mean(steps(rows, items) for items in TRAINING), 2) == mean_steps
    for items in (items for n in range(6) for items in product(range(n), repeat=n)):
        assert arrange(items) == sorted(items)
    assert steps(rows, []) == 1


def test_a_pointer_is_guarded_where_it_can_run_off_the_end(order_of, tmp_path):
    _, _, _, j, last = FEATURES
    policy = FAST.copy()
    policy[(j == END) & (last == Action.ADVANCE_J)] = Action.SWAP
    met = verify(policy, 2, np.random.default_rng(0)).met
    texts = outputs.files(policy, met, order_of("def rank(item): return item"))
    assert arranger(tmp_path, texts)([2, 3, 1]) == [1, 2, 3]


def test_the_state_machine_has_the_policys_edges(met):
    source = outputs.state_machine(FAST, met)
    moves = zip(FEATURES[-1, met], FAST[met], strict=True)
    expected = {(last_label(Action(last)), Action(action).label) for last, action in moves}
    assert sorted(re.findall(r'"(.+)" -> "(.+?)"', source)) == sorted(expected)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_the_state_machine(met):
    source = outputs.state_machine(FAST, met)
    drawn = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, text=True)
    assert drawn.stderr == ""
    assert drawn.stdout.count('class="edge"') == source.count("->")


@pytest.mark.parametrize(
    ("items", "last_step"),
    [
        (["[red]a", "\x1b[2J"], r"5 '\x1b[2J' '[red]a' 1 2 stop"),
        (["c" * 90, "a"], "5 B A 1 2 stop"),
    ],
)
def test_the_trace_fits_and_shows_items_as_text(order_of, items, last_step):
    console = Console(width=80)
    with console.capture() as capture:
        print_trace(console, FAST, order_of("rank = len", items))
    assert capture.get().split()[-6:] == last_step.split()


def test_the_procedure_carries_what_the_function_needs_and_no_more(order_of, met, tmp_path):
    source = '''
        """Notes."""
        from __future__ import annotations
        import json, re
        import os.path
        SUITS = {}

        def fill():
            SUITS.update(zip("♣♦♥♠", range(4)))

        def unused():
            return os.path.sep

        fill()

        # Suit first.
        def after(a: Card, b: Card):
            key = lambda card: SUITS[card[-1]] * 100 + int(re.match("[0-9]+", card)[0])
            return key(a) - key(b)

        if __name__ == "__main__":
            print(unused())
    '''
    order = order_of(source, ["2♥", "10♣"], "belongs_after", "after")
    texts = outputs.files(FAST, met, order)
    assert arranger(tmp_path, texts)(["3♠", "10♦", "9♦"]) == ["9♦", "10♦", "3♠"]
    assert "# Suit first." in texts["procedure.py"]
    assert not re.search("unused|os.path|Notes|__main__", texts["procedure.py"])


def test_a_module_in_the_working_folder_is_copied_too(order_of, met, tmp_path, monkeypatch):
    order_of("def rank(item): return -item")
    monkeypatch.chdir(tmp_path)
    order = load_order(LearnSettings(score=tmp_path / "settings" / "mine:rank", items=[1, 2]))
    assert arranger(tmp_path, outputs.files(FAST, met, order))([1, 3, 2]) == [3, 2, 1]


def test_an_installed_function_is_imported(met, tmp_path):
    order = load_order(LearnSettings(belongs_after="operator:lt", items=[1, 2]))
    assert arranger(tmp_path, outputs.files(FAST, met, order))([1, 3, 2]) == [3, 2, 1]


def test_a_procedure_that_cannot_stand_alone_is_refused(order_of, met, tmp_path):
    (tmp_path / "my_neighbour.py").write_text("rank = abs")
    with pytest.raises(InputError, match=r"does not work alone.*No module named 'my_neighbour'"):
        outputs.files(FAST, met, order_of("from my_neighbour import rank"))


def test_a_procedure_that_orders_otherwise_is_refused(order_of, met):
    order = order_of("def rank(item): return item if __name__ == 'mine' else -item")
    with pytest.raises(InputError, match="another order"):
        outputs.files(FAST, met, order)


@pytest.mark.parametrize(
    ("key", "function", "message"),
    [
        ("belongs_after", "lambda a, b: a >= b", "3 belongs after itself"),
        ("belongs_after", "lambda a, b: a != b", "3 and 1 each belong after the other"),
        ("belongs_after", "lambda a, b: (a - b) % 3 == 1", "3 belongs after 2, yet 3 does not"),
        ("belongs_after", "lambda a: a", "TypeError.*must take two items"),
        ("score", "lambda a: float('nan') if a == 2 else a", "no list can be put in this order"),
        ("score", "lambda a: None", "something that > compares"),
        ("score", "lambda a: 1 / (a - 2)", r"comparing 3 with 2 raised ZeroDivisionError.*line 1"),
        ("score", "lambda a: 0", "all the items tie"),
    ],
)
def test_an_impossible_order_is_explained(order_of, key, function, message):
    with pytest.raises(InputError, match=message):
        order_of(f"rank = {function}", key=key)


def test_a_false_promise_of_groups_is_refused(order_of):
    with pytest.raises(InputError, match="groups: is 2, but the items fall into 3"):
        order_of("rank = abs", groups=2)


@pytest.mark.parametrize("given", [{}, {"score": "builtins:abs", "belongs_after": "operator:gt"}])
def test_one_function_is_needed(given):
    with pytest.raises(InputError, match="exactly one"):
        load_order(LearnSettings(items=[1, 2], **given))

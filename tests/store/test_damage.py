"""SQLite cannot see a flipped bit in a value. Such a run opens, or is refused in plain words."""

import shutil
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from ga_vector import Halt, InputError, open_run, optimise
from ga_vector.views.status import one_run

FLIPS = 60
# A damaged number may be a huge one, and the arithmetic on it is not what is tested.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def go(runs, budget):
    problem = {"bounds": (-5, 5), "start": [3, 4], "settings": {"search.guide": "none"}}
    return optimise(
        lambda x: (x @ x, 1), **problem, runs=runs, name="a", resume=True, budget=budget
    )


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    runs = tmp_path_factory.mktemp("runs")
    go(runs, 25)
    return go(runs, 35).folder


def use(runs):
    """Whether every reader took the run."""

    def read():
        run = open_run(runs / "a")
        return run.fitness, run.parents, run.origins, run.states, run.generations, repr(run)

    taken = 0
    for reader in read, lambda: list(one_run(runs / "a", "ga-vector")), lambda: go(runs, 50):
        with suppress(InputError, Halt):
            reader()
            taken += 1
    return taken == 3


def flipped(data, place, luck):
    return data[:place] + bytes([data[place] ^ 1 << luck.randrange(8)]) + data[place + 1 :]


def flip_in_file(path, luck):
    data = path.read_bytes()
    path.write_bytes(flipped(data, luck.choice([at for at, x in enumerate(data) if x]), luck))


def flip_in_value(path, luck):
    """Each column is as likely as any other, however small."""
    with closing(sqlite3.connect(path)) as journal, journal:
        table = luck.choice(["facts", "batches", "trials"])
        column = luck.choice(journal.execute(f"PRAGMA table_info({table})").fetchall())[1]
        row, value = luck.choice(journal.execute(f"SELECT rowid, {column} FROM {table}").fetchall())
        if isinstance(value, int):
            value ^= 1 << luck.randrange(8)
        elif value:
            data = value.encode() if isinstance(value, str) else value
            data = flipped(data, luck.randrange(len(data)), luck)
            value = data.decode(errors="replace") if isinstance(value, str) else data
        journal.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE rowid = ?", [value, row])


@pytest.mark.parametrize("flip", [flip_in_file, flip_in_value])
def test_a_flipped_bit_never_ends_in_a_traceback(sound, tmp_path, flip):
    taken = []
    for seed in range(FLIPS):
        folder = shutil.copytree(sound, tmp_path / str(seed) / "a")
        flip(folder / "journal.sqlite", Random(seed))
        taken.append(use(folder.parent))
    assert set(taken) == {False, True}

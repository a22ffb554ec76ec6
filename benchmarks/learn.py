"""Time `learn sorting` over seeds, and judge its files with none of the product's code.

python -m benchmarks.learn [--seeds 10] [--set KEY=VALUE]...
"""

import argparse
import csv
import os
import random
import re
import runpy
import subprocess
import sys
import time
from itertools import permutations, product
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

MAIN = Path(__file__).parents[1] / "main.py"
TRAINING = [list(items) for n in range(3, 7) for items in permutations(range(n))]


def read_table(text):
    """Each row of transitions.csv as a compiled condition and an action."""
    rows = []
    for *cells, action in list(csv.reader(text.splitlines()))[1:]:
        tests = [re.sub(r"^(last ..) (.*)", r'\1 "\2"', cell) for cell in cells if cell != "any"]
        rows.append((compile(" and ".join(tests), "transitions.csv", "eval"), action))
    return rows


def steps(rows, given):
    """How many steps the table takes to sort a list. All rows that match must agree."""
    items, n, i, j, last, taken = list(given), len(given), 0, 0, "start", 0
    while last != "stop":
        in_range = i < n and j < n
        facts = {"after": in_range and items[i] > items[j], "i": i, "j": j, "n": n, "last": last}
        (last,) = {action for condition, action in rows if eval(condition, facts)}
        if last == "swap" and in_range:
            items[i], items[j] = items[j], items[i]
        i = {"advance i": min(i + 1, n), "reset i": 0}.get(last, i)
        j = {"advance j": min(j + 1, n), "reset j": 0}.get(last, j)
        taken += 1
    assert items == sorted(given), given
    return taken


def hard_lists():
    """All permutations of 0 to 8 items, all lists of up to 6 with ties, and random ones of 100."""
    rng = random.Random(0)
    for n in range(9):
        yield from permutations(range(n))
    for n in range(7):
        yield from product(range(n), repeat=n)
    for values in [3, 30, 10**9] * 30:
        yield [rng.randrange(values) for _ in range(100)]


def measure(seed, out, flags):
    command = [sys.executable, MAIN, "learn", "sorting", "--seed", str(seed), "--out", out]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    result = subprocess.run([*command, *flags], capture_output=True, text=True)
    seconds, processor = time.perf_counter() - began, sum(os.times()[2:4]) - used
    if result.returncode:
        return {"seed": seed, "failure": result.stderr.splitlines()[-1]}
    arrange = runpy.run_path(str(out / "procedure.py"))["arrange"]
    rows = read_table((out / "transitions.csv").read_text())
    return {
        "seed": seed,
        "seconds": f"{seconds:.1f}",
        "CPU seconds": f"{processor:.1f}",
        "wrong lists": sum(arrange(items) != sorted(items) for items in hard_lists()),
        "Q-learning alone": re.search(r"learning's best (?:averages )?(\S+)", result.stdout)[1],
        "mean steps": f"{mean(steps(rows, items) for items in TRAINING):.2f}",
        "100 sorted": steps(rows, range(100)),
        "rows": len(rows),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    options, flags = parser.parse_known_args()
    for seed in range(1, options.seeds + 1):
        with TemporaryDirectory() as out:
            figures = measure(seed, Path(out), flags)
        if seed == 1:
            print(*figures, sep="  ")
        print(*(f"{value:>{len(name)}}" for name, value in figures.items()), sep="  ", flush=True)


if __name__ == "__main__":
    main()

"""The tables of docs/speed.md."""

import json
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import product
from statistics import geometric_mean, median
from urllib.parse import urlencode

from benchmarks.speed.measure import ROOT, Cost, reap, table
from benchmarks.speed.workers import PROBLEMS

REPEATS = 3
SEEDS = range(1, 6)
# Runs to a target mostly sleep, so several can share the machine.
SIDE_BY_SIDE = 6
FUNCTION = {"kind": "function", "function": "benchmarks.speed.fitness:sphere"}
COMMAND = {"kind": "command", "command": ["awk", "BEGIN { print ARGV[1] ^ 2 }"]}
UNLIMITED = ("--set", "evaluator.daily_quota=null")


def paths(bench):
    def row(label, usual, unit, measure):
        return label, f"{usual:,} {unit}", measure(usual), measure(10 * usual)

    def once(label, size, *arguments):
        return label, size, bench.command(*arguments), ""

    def run(name, count, *options, config="configs/sbx.yaml"):
        return bench.command(
            "--config", config, "--name", f"{name}-{count}", "--budget", count, *options
        )

    def plain(name, evaluator, population, count):
        settings = {
            "space": {"start": [3.0] * 11, "bounds": [-10, 10]},
            "evaluator": evaluator,
            "search": {"population": population, "guide": "none"},
        }
        (bench.folder / "plain.yaml").write_text(json.dumps(settings))
        return run(name, count, config="plain.yaml")

    def on_saved(*arguments, options=(), name="function"):
        return lambda count: bench.command(*arguments, f"runs/{name}-{count}", *options)

    def with_history(rows):
        bench.job("write_history", rows, "history.csv")
        return run(f"history-{rows}", 200, "--history", "history.csv")

    def dry_run(rows):
        bench.job("write_history", rows, "history.csv")
        return run("dry", 200, "--history", "history.csv", "--dry-run")

    def ask(count):
        settings = {
            "space": {"start": [3.0] * 11, "bounds": [-10, 10]},
            "evaluator": {"kind": "manual"},
        }
        (bench.folder / "manual.yaml").write_text(json.dumps(settings))
        bench.command("--config", "manual.yaml", "--name", f"manual-{count}")
        return bench.command("ask", f"runs/manual-{count}", "-n", count)

    def status(count):
        for copy in range(count):
            shutil.copytree(bench.folder / "runs/main-200", bench.folder / f"runs{count}/{copy}")
        return bench.command("status", "--runs", f"runs{count}")

    def script(count):
        problem = bench.folder / "config/problem.yaml"
        problem.write_text(problem.read_text().replace("daily_quota: 200", "daily_quota: 10000"))
        return bench.job("script", count)

    def classic(count):
        return run("classic", count, *UNLIMITED, config="configs/rank-classic.yaml")

    def rows():
        many = 10_000, "evaluations"
        yield once("`--help`", "", "--help")
        yield once("`init`", "", "init", "project")
        yield "The main job", "11 genes", run("main", 200), ""
        yield row("`--history`", 500, "rows", with_history)
        yield row("`--history --dry-run`", 500, "rows", dry_run)
        yield row("`ask`", 5, "trials", ask)
        yield row("`tell`", 5, "pending", on_saved("tell", options=(0, 1.5), name="manual"))
        yield row("A classic preset", 200, "queries", classic)
        yield row("A command", 200, "evaluations", lambda n: plain("command", COMMAND, 10, n))
        yield row("A function", *many, lambda n: plain("function", FUNCTION, 100, n))
        yield row("`--resume`", *many, on_saved("--resume"))
        yield row("A function, population 10", *many, lambda n: plain("small", FUNCTION, 10, n))
        yield row("`--resume`, population 10", *many, on_saved("--resume", name="small"))
        yield row("`status`", 10, "runs", status)
        yield row("`status RUN`", *many, on_saved("status"))
        yield row("`report`", *many, on_saved("report"))
        yield row("`export`", *many, lambda n: on_saved("export", options=("--out", n))(n))
        yield row("`submit`", 200, "queries", on_saved("submit", name="classic"))
        yield row("`serve`", 200, "requests", lambda n: _serve(bench, n))
        yield once("`learn sorting`", "", "learn", "sorting", "--out", "sorter")
        yield row("`optimise`, guided, 5 queries a gene", 11, "genes", partial(bench.job, "guided"))
        yield row(
            "The same, with an integer and a constraint", 11, "genes", partial(bench.job, "typed")
        )
        yield row("`optimise`, guide off", *many, partial(bench.job, "optimise"))
        yield row("`Optimiser`, guide off", *many, partial(bench.job, "ask_and_tell"))
        yield row("`open_run`", *many, lambda n: bench.job("open_run", f"runs/function-{n}"))
        yield row("`client.py`", 200, "queries", script)

    return table(["Path", "Usual size", "Time (CPU), peak memory", "At ten times that"], rows())


def peers(bench):
    def medians(*jobs):
        """Taking turns, so that a busy moment falls on both."""
        rounds = [[bench.result(*job) for job in jobs] for _ in range(REPEATS)]
        return map(median, zip(*rounds, strict=True))

    def rows():
        count = 1000
        ours, theirs = (
            1000 * s / count for s in medians(("paid", count), ("optuna_journal", count))
        )
        peer = f"{theirs:.2f} ms, Optuna's journal storage"
        yield "A paid query, durably recorded", f"{ours:.2f} ms", peer, f"{theirs / ours:.1f}×"
        count = 50_000
        for label, batch in ("A cheap function", False), ("The same, a batch at a time", True):
            times = medians(("optimise", count, batch), ("pymoo_ga", count, batch))
            ours, theirs = (count / seconds for seconds in times)
            peer = f"{theirs:,.0f}, pymoo's GA"
            yield label, f"{ours:,.0f} a second", peer, f"{ours / theirs:.1f}×"

    return table(["Work", "ga-vector", "Peer", "Our speed"], rows())


def flatness(bench):
    count, parts = 1_000_000, 5
    cost = bench.job("laps", count, parts)
    ends = [f"to {count // parts * part:,}" for part in range(1, parts + 1)]
    each = [f"{1e6 * lap * parts / count:.0f} µs" for lap in json.loads(cost.output)]
    return table(["Evaluations", *ends, "In all"], [["Time for each", *each, cost]])


def workers(bench):
    def row(label, kind, search):
        rate = bench.result("throughput", kind, 8, 1600, search)
        return label, words(search), f"{rate:.1f}", f"{rate / alone:.1f}×"

    def words(search):
        return ", ".join(f"`{key}: {value}`" for key, value in search.items())

    def rows():
        yield "1", words(plain), f"{alone:.1f}", ""
        yield row("8 threads", "threads", plain)
        yield row("8 threads", "threads", plain | {"population": 10})
        yield row("8 threads", "threads", plain | {"population": 10, "batch": 1})
        yield row("8 threads", "threads", {"guide": "auto", "batch": 8})
        yield row("8 processes", "processes", plain)
        yield row("8 Dask workers", "dask", plain)

    plain = {"guide": "none", "population": 16}
    alone = bench.result("throughput", "threads", 1, 80, plain)
    return table(["Workers", "`search`", "Evaluations a second", "Over one"], rows())


def sooner(bench):
    def row(name):
        alone, *others = (median(job.result() for job in jobs[name, way]) for way in ways)
        gains.append([alone / seconds for seconds in others])
        return name, f"{alone:.0f} s", *(f"{each:.1f} s, {alone / each:.1f}×" for each in others)

    def rows():
        yield from map(row, PROBLEMS)
        means = (f"{geometric_mean(column):.1f}×" for column in zip(*gains, strict=True))
        yield "Geometric mean", "", *means

    ways, gains = [("threads", 1), ("threads", 8), ("processes", 8), ("dask", 8)], []
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        jobs = {(name, way): [] for name in PROBLEMS for way in ways}
        for name, seed, way in product(PROBLEMS, SEEDS, ways):
            jobs[name, way].append(pool.submit(bench.result, "to_target", name, *way, seed))
        return table(["Problem", "1 worker", "8 threads", "8 processes", "8 on Dask"], rows())


def _serve(bench, count):
    began = time.perf_counter()
    server = bench.start(ROOT / "main.py", "serve", "--port", 0, stdout=subprocess.PIPE, text=True)
    try:
        connection = HTTPConnection(server.stdout.readline().strip().rpartition("/")[2])
        for _ in range(count):
            connection.request("POST", "/geterrors", urlencode({"id": "key", "vector": [0] * 11}))
            json.loads(connection.getresponse().read())
    finally:
        server.kill()
    return Cost(*reap(server, began, -signal.SIGKILL), "")


TABLES = {function.__name__: function for function in (paths, peers, flatness, workers, sooner)}

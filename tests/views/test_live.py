import re
from dataclasses import replace
from io import BytesIO, StringIO, TextIOWrapper
from pathlib import Path
from time import sleep, time

import numpy as np
import pytest
from rich.console import Console

from ga_vector.core.objective import Objective
from ga_vector.core.progress import Outcome, Progress, Scored, Wait
from ga_vector.core.stop import Stop
from ga_vector.views.live import Frame, LiveView, sparkline
from ga_vector.views.progress import RunView
from ga_vector.views.summary import print_summary

BEST = Scored(np.array([0.0, -1.5e-12]), {"train": 6e9, "validation": 7e9}, 1.3e10)
START = Scored(np.zeros(2), {"train": 1e10, "validation": 1.2e11}, 1.3e11)
PROGRESS = Progress(Path("runs/a"), True, True, "breeding", 4, 37, 200, 163, BEST, [9, 3, 1], None)
OUTCOME = Outcome(
    folder=Path("runs/a b"),
    is_mock=False,
    is_paid=True,
    stop=Stop.BUDGET,
    reason="All of it is spent.",
    best=BEST,
    start=START,
    objective=Objective(("train", "validation"), (1, 1)),
    confirmed=True,
    doubted=None,
    queries=200,
    failed=2,
    reused=1,
    budget=200,
    quota_left=0,
    frees_at=None,
    files=[],
)
RESUME = "python main.py --resume 'runs/a b'"


def console(terminal=False):
    return Console(file=StringIO(), width=80, force_terminal=terminal, _environ={"TERM": "xterm"})


def summary(**changes):
    screen = console()
    print_summary(screen, replace(OUTCOME, **changes), "python main.py")
    return screen.file.getvalue()


def test_a_log_gets_few_lines_and_no_frame_is_made_in_vain():
    screen, now, made = console(), [0.0], []

    def frame():
        made.append(now[0])
        return Frame("job", "working", len(made), None, "steps")

    with LiveView(screen, clock=lambda: now[0]) as view:
        for now[0] in np.linspace(0, 600, 20_000).tolist():
            view.show(frame)
    lines = screen.file.getvalue().splitlines()
    assert lines[0] == "[0:00:00] 1 steps | working"
    assert len(lines) == len(made) < 25
    assert 1 <= np.diff(made).min() <= np.diff(made).max() < 61


def test_a_terminal_gets_the_whole_view_within_80_columns_and_its_cursor_back():
    screen = console(terminal=True)

    def interrupted():
        with RunView(screen) as view:
            view.update(PROGRESS)
            for _ in range(3000):
                if "breeding" in screen.file.getvalue():
                    break
                sleep(0.02)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    raw = screen.file.getvalue()
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", raw)
    for part in (
        "mock server",
        "37 of 200",
        "163",
        "train 6e9",
        "validation 7e9",
        "█▅▁",
        "breeding",
    ):
        assert part in text
    assert max(map(len, text.splitlines())) <= 80
    assert raw.rfind("\x1b[?25h") > raw.rfind("\x1b[?25l")


def test_a_long_wait_is_logged_at_once_with_its_countdown():
    screen = console()
    with RunView(screen) as view:
        view.update(PROGRESS)
        view.update(replace(PROGRESS, wait=Wait("the quota is spent", time() + 3 * 3600 + 900)))
    assert re.search(
        r"going on in 3:1\d:\d\d, at .* waiting: the quota is spent\n", screen.file.getvalue()
    )


@pytest.mark.parametrize("terminal", [False, True])
def test_other_peoples_text_is_never_markup_or_a_command_to_the_terminal(terminal):
    text, shown = "[/red]\x1b]0;x\x07", r"[/red]\x1b]0;x\x07"
    best = Scored(BEST.candidate, {text: 1.0}, 2.0)
    screen = console(terminal)
    with RunView(screen) as view:
        view.update(replace(PROGRESS, folder=Path(text), best=best, wait=Wait(text, 0)))
        view.notice(text)
    print_summary(
        screen, replace(OUTCOME, stop=Stop.FAILING, reason=text, best=best, start=None), text
    )
    assert screen.file.getvalue().count(shown) >= 6
    assert "\x1b]" not in screen.file.getvalue()


@pytest.mark.parametrize(
    ("values", "line"),
    [
        ([], ""),
        ([5], "▁"),
        ([1e9, 1e5, 10], "█▅▁"),
        ([-1e308, 1e308], "▁█"),
        ([np.nan, 2, 1], "█▁"),
    ],
)
def test_sparklines(values, line):
    assert sparkline(values, 10) == line


def test_the_summary_has_the_result_its_cost_and_the_next_steps():
    text = summary()
    assert "Out of budget. Spent 200 queries of 200; 2 failed; 1 answer came free" in text
    assert text.endswith("\n")
    assert re.search(r"fitness +1.3e11 +1.3e10 +10× lower", text)
    assert "[0.0, -1.5e-12]" in text
    assert f"{RESUME} --budget 400\n" in text
    assert "python main.py report 'runs/a b'\n" in text
    assert "mock" not in text
    assert "mock server" in summary(is_mock=True)


def test_a_stopped_run_gets_its_command_whole_however_long():
    folder = Path("long/" * 30)
    resume = f"python main.py --resume {folder}"
    text = summary(folder=folder, stop=Stop.QUOTA, frees_at=time(), best=None, start=None)
    assert f"{resume}\n" in text
    assert f"{resume} --wait\n" in text
    assert "The next query may go at" in text
    assert "Report" not in text


def test_a_refusal_claims_no_quota_and_names_the_setting_that_may_be_wrong():
    text = summary(stop=Stop.REFUSED, quota_left=149)
    assert "149" not in text
    assert "evaluator.daily_quota" in text
    assert "daily_quota" not in summary(stop=Stop.REFUSED, quota_left=199, best=None)


def test_a_terminal_without_unicode_gets_a_view_in_ascii():
    file = TextIOWrapper(BytesIO(), "ascii")
    with RunView(Console(file=file, force_terminal=True, _environ={"TERM": "xterm"})) as view:
        view.update(PROGRESS)
    assert b"37 of 200" in file.buffer.getvalue()


def test_the_summary_of_a_long_tour_fits_a_screen():
    tour = Scored(np.arange(12_000, dtype=np.uint16), {"length": 940123.0}, 940123.0)
    text = summary(best=tour, start=None, is_paid=False, files=[Path("runs/a/best.tour")])
    assert len(text.splitlines()) < 24
    assert "940,123" in text
    assert "11,970 more" in text
    assert "runs/a/best.tour" in text

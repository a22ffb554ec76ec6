"""What commands share: how a run is named, exit statuses, and commands to paste back."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ga_vector.core.picks import Pick
from ga_vector.core.stop import Stop

RUNS = Path("runs")
BAD_INPUT = 2
EXIT_STATUS = {Stop.QUOTA: 3, Stop.REFUSED: 3, Stop.FAILING: 3, Stop.INTERRUPTED: 130}

Run = Annotated[Path, Argument(metavar="RUN", help="The run's folder.")]
OutFolder = Annotated[Path, Option(metavar="DIR", help="The folder to write into.")]
PickOption = Annotated[
    Pick, Option(help="The best by fitness, or those expected to do better on unseen data.")
]
Seed = Annotated[int | None, Option(metavar="N", help="The random seed.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Override a setting. May be repeated."),
]


def find_run(run: Path, runs: Path = RUNS) -> Path:
    """A run is given by its folder, or by its name as `status` lists it."""
    from ga_vector.store.folders import JOURNAL

    return next((each for each in (run, runs / run) if (each / JOURNAL).is_file()), run)


def program() -> str:
    """This program, spelt so that it works in the user's shell."""
    from ga_vector.views.words import command_line

    script = Path(sys.argv[0])
    words = [_short(Path(sys.executable)), script] if script.suffix == ".py" else [_short(script)]
    return command_line(*words)


def _short(executable: Path) -> Path | str:
    # Not resolved: a virtual environment's python is a link to one that lacks our packages.
    if shutil.which(executable.name) == str(executable):
        return executable.name
    here = Path.cwd()
    return executable.relative_to(here) if here in executable.parents[1:] else executable

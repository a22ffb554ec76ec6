"""`serve`: the mock alone, for other processes to query."""

import json
import time
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from typer import Option, echo

from ga_vector.cli.shell import Assignments, program
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import KEY_VARIABLE
from ga_vector.runtime import shell

if TYPE_CHECKING:
    from ga_vector.mock.service import MockRequest
    from ga_vector.mock.settings import MockSettings


def _fault(text: str, metavar: str = "SHARE") -> Any:
    return Option(help=text, metavar=metavar)


def serve(
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 3000,
    key: Annotated[
        list[str] | None,
        Option("--key", metavar="KEY", help="Accept only this key. May be repeated."),
    ] = None,
    quota: Annotated[
        int | None, Option(metavar="N", help="Requests for each key in any 24 hours.")
    ] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Append each request to this file, as JSON.")
    ] = None,
    assignments: Assignments = None,
    surface: Annotated[
        str | None, Option(metavar="KIND", help="course (default), regression, polynomial.")
    ] = None,
    genes: Annotated[int | None, Option(metavar="N", help="The weights of a regression.")] = None,
    degree: Annotated[int | None, Option(metavar="N", help="The degree of a polynomial.")] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Your table: features, then the target.")
    ] = None,
    latency: Annotated[float | None, _fault("Wait before every reply.", "SECONDS")] = None,
    throttle: Annotated[float | None, _fault("Answer 429, with a Retry-After.")] = None,
    error: Annotated[float | None, _fault("Answer 500, 502, 503 or 504.")] = None,
    drop: Annotated[float | None, _fault("Close the connection with no reply.")] = None,
    stall: Annotated[float | None, _fault("Never finish the reply.")] = None,
    truncate: Annotated[float | None, _fault("Cut the reply short.")] = None,
    junk: Annotated[float | None, _fault("Answer NaN, a login page or the like.")] = None,
    refuse: Annotated[float | None, _fault("Answer as to a wrong key.")] = None,
    wrong: Annotated[float | None, _fault("Answer 1,000 times too high or too low.")] = None,
    noise: Annotated[float | None, _fault("Relative noise on each error.", "SIZE")] = None,
    digits: Annotated[int | None, _fault("Round errors to significant digits.", "N")] = None,
    reject: Annotated[
        tuple[int, float, float] | None, _fault("Answer 422 in this region.", "GENE LOW HIGH")
    ] = None,
    seed: Annotated[int | None, _fault("Fixes the faults and the noise.", "N")] = None,
) -> None:
    """Run the mock error server on this machine, until Ctrl-C.

    A SHARE, from 0 to 1, is the chance that a request meets that fault.
    """
    from ga_vector.mock.server import MockServer
    from ga_vector.mock.settings import MockSettings
    from ga_vector.settings.loading import load

    faults = {
        "latency": latency,
        "throttle": throttle,
        "error": error,
        "drop": drop,
        "stall": stall,
        "truncate": truncate,
        "junk": junk,
        "refuse": refuse,
        "wrong": wrong,
        "noise": noise,
        "digits": digits,
        "reject": reject and {"gene": reject[0], "between": reject[1:]},
        "seed": seed,
    }
    implying = {"csv": csv, "polynomial": degree, "regression": genes}
    implied = next((kind for kind, value in implying.items() if value is not None), None)
    flags: dict[str, tuple[str, object]] = {
        "--quota": ("quota", quota),
        "--surface": ("surface.kind", surface or implied),
        "--genes": ("surface.genes", genes),
        "--degree": ("surface.degree", degree),
        "--csv": ("surface.file", csv),
        **{f"--{name}": (f"faults.{name}", value) for name, value in faults.items()},
    }
    settings = load(MockSettings, flags=flags, assignments=assignments or ()).settings
    with ExitStack() as stack:
        file = stack.enter_context(_open_log(log)) if log else None
        mock = MockServer(settings, keys=key or (), port=port, log=lambda got: _record(got, file))
        with mock:
            echo(_welcome(mock.url, settings, len(mock.service.surface.start), bool(key)))
            while True:
                time.sleep(3600)  # on Windows, Ctrl-C ends a sleep but no wait for a lock


def _welcome(url: str, settings: "MockSettings", genes: int, has_keys: bool) -> str:
    kind, quota = settings.surface.kind, settings.quota
    flags = f"--config configs/sbx.yaml --url {url}" + " --start server" * (kind != "course")
    if quota:
        flags += f" --set evaluator.daily_quota={quota}"
    command = f"{KEY_VARIABLE}=YOUR_KEY {program()} {flags}"
    if shell.WINDOWS:
        command = f"{shell.set_variable(KEY_VARIABLE, 'YOUR_KEY')}\n  {program()} {flags}"
    return (
        f"The mock is listening at {url}\n"
        f"It serves the {kind} surface ({genes} genes) to "
        f"{'the keys given' if has_keys else 'any key'}, with "
        f"{'no quota' if quota is None else f'a quota of {quota}'}.\n"
        "Ctrl-C stops it. To point a run at it, in another terminal:\n\n"
        f"  {command}"
    )


def _open_log(path: Path) -> TextIO:
    try:
        return path.open("a", encoding="utf-8", buffering=1)
    except OSError as error:
        raise InputError(f"--log: cannot write {path}: {str(error.strerror).lower()}.") from None


def _record(request: "MockRequest", file: TextIO | None) -> None:
    if file:
        file.write(json.dumps(asdict(request)) + "\n")

"""A program that gets the genes as arguments, and prints the errors."""

import os
import shutil
import subprocess
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Annotated, Any, Literal

from pydantic import ConfigDict, Field, field_validator

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import KEY_VARIABLE, holds_key, masked
from ga_vector.evaluators import templates
from ga_vector.evaluators.answers import is_blank, parse
from ga_vector.evaluators.base import MISTAKE, Bug, Evaluator, Outline, Rejected
from ga_vector.evaluators.replies import JsonReply
from ga_vector.runtime.pool import DaemonThreads
from ga_vector.runtime.shell import split_command
from ga_vector.runtime.subprocesses import ChildProcess, ending
from ga_vector.section import FilePath, Positive
from ga_vector.spaces.vector.parameters import Naming

# How much of the end of standard output and of standard error is read.
OUTPUT_BYTES = 1_000_000
COMPLAINT_LENGTH = 600
# A command that prints more than this is in a loop, and would fill the disk.
RUNAWAY_BYTES = 1_000_000_000
WATCH_SECONDS = 0.1


class Command(Evaluator):
    def __init__(self, settings: "CommandSettings", naming: Naming, is_template: bool) -> None:
        self._settings, self._naming, self._is_template = settings, naming, is_template
        self._running: set[ChildProcess] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        return Command, (self._settings, self._naming, self._is_template)

    def evaluate(self, candidate: Genes) -> list[float]:
        # Files, unlike pipes, never fill up, and need not be closed by what the command started.
        with TemporaryFile() as output, TemporaryFile() as complaints:
            problem = self._run(self._arguments(candidate), output, complaints)
            is_bug = False
            if problem is None:
                answer = _answer(_tail(output))
                try:
                    return self._settings.errors_of(answer)
                except ValueError as error:
                    problem, is_bug = f"from the command's output, {error}", not is_blank(answer)
            complaint = masked(_tail(complaints))
        failure = Bug if is_bug or MISTAKE.match(complaint.rpartition("\n")[2]) else Rejected
        cut = "…" * (len(complaint) > COMPLAINT_LENGTH)
        complaint = cut + " ".join(complaint[-COMPLAINT_LENGTH:].split())
        raise failure(problem + f". Its standard error ends: {complaint}" * bool(complaint))

    def close(self) -> None:
        for child in self._running.copy():
            child.close()

    def _arguments(self, candidate: Genes) -> list[str]:
        words, naming = list(self._settings.command[1:]), self._naming
        if self._is_template or naming.is_named:
            values = templates.values_of(naming, candidate)
            words = [templates.filled_text(word, values) for word in words]
        following = () if self._is_template else naming.values(candidate).values()
        return [*words, *map(templates.as_text, following)]

    def _run(self, arguments: list[str], output: IO[bytes], complaints: IO[bytes]) -> str | None:
        """What went wrong, if anything did."""
        command, limit = self._settings.command, self._settings.timeout
        deadline = monotonic() + limit
        try:
            child = ChildProcess(
                [self._settings.program, *arguments],
                cwd=self._settings.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=complaints,
            )
        except OSError as error:
            raise InputError(
                f"evaluator.command: cannot run {command[0]}: {str(error.strerror).lower()}. "
                "A script needs Unix line ends, and a first line such as #!/bin/sh."
            ) from None
        self._running.add(child)
        try:
            # `process.wait(timeout)` polls, which would add up to 50 ms to every evaluation.
            status = DaemonThreads().submit(child.process.wait)
            while not wait([status], WATCH_SECONDS).done:
                if monotonic() >= deadline:
                    return f"the command took over {limit:g} s (evaluator.timeout)"
                if any(_size(file) > RUNAWAY_BYTES for file in (output, complaints)):
                    return f"the command printed over {RUNAWAY_BYTES:,} bytes"
        finally:
            child.close()
            self._running.discard(child)
        return f"the command {ending(status.result())}" if status.result() else None


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, _size(file) - OUTPUT_BYTES))
    return file.read().decode("utf-8-sig", errors="replace").strip()


def _answer(output: str) -> object:
    """The whole output or, after a program's own chatter, its last line."""
    answer = parse(output)
    return parse(output.splitlines()[-1]) if output and isinstance(answer, str) else answer


class CommandSettings(JsonReply):
    """A program. Its answers are free, and are reused only within a run."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    adjustable = frozenset({"timeout", "folder"})

    kind: Literal["command"] = "command"
    command: Annotated[tuple[str, ...], Field(min_length=1)]
    """The program and its arguments, as a list or a line. `{name}` stands for a parameter's value;
    with no such place, the values follow in order. No shell."""
    folder: FilePath = Path()
    """Where it runs. Default: the settings file's folder."""
    timeout: Annotated[Positive, Field(le=1e6)] = 600
    """Seconds after which it is killed, with all that it started."""

    @field_validator("command", mode="before")
    @classmethod
    def _split(cls, command: object) -> object:
        return split_command(command) if isinstance(command, str) else templates.requoted(command)

    @property
    def program(self) -> str:
        """A name on the PATH, or a whole path: Windows would not look for one in `folder`."""
        name = self.command[0]
        return name if Path(name).name == name else str(self.folder.absolute() / name)

    def open(self, space: Outline) -> closing[Command]:
        if any(map(holds_key, self.command)):
            raise InputError(
                "evaluator.command: holds the key, and would be saved with the run. Let the "
                f"program read {KEY_VARIABLE} from its environment."
            )
        if not self.folder.is_dir():
            raise InputError(f"evaluator.folder: there is no folder {self.folder}.")
        if not shutil.which(self.program):
            raise InputError(
                f"evaluator.command: {self.command[0]} is not a program that can be run. Name "
                f"one on the PATH, or an executable file in {self.folder} as ./NAME."
            )
        choices = [choice for each in space.parameters.values() for choice in each.choices or ()]
        if any("\0" in str(word) for word in (*self.command, *choices)):
            raise InputError("evaluator.command: no argument or choice can hold a NUL character.")
        naming = Naming(space.genes, space.parameters)
        return closing(Command(self, naming, self._is_template(space)))

    def check_placeholders(self, space: Outline) -> None:
        self._is_template(space)

    def _is_template(self, space: Outline) -> bool:
        used, known = templates.placeholders(self.command[1:]), (*space.names, templates.WHOLE)
        is_template = not used.isdisjoint(known)
        # Otherwise its braces are the program's own, as in awk '{print}'.
        if is_template or space.is_named:
            templates.check_names("evaluator.command", used, known)
        return is_template

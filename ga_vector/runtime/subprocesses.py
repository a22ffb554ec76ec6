"""Child processes that never outlive this one, however it ends."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock
from typing import Any

# The pipe that it reads closes when we die. It then kills its whole process group.
WATCHER = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class ChildProcess:
    """A process, and all that it starts. Only POSIX has the process groups that this needs."""

    def __init__(self, arguments: Sequence[str], **options: Any) -> None:
        """`options` are those of `subprocess.Popen`."""
        self._ending = Lock()
        self._watcher: subprocess.Popen[bytes] | None = None
        if os.name == "posix":
            self._watcher = subprocess.Popen(WATCHER, stdin=subprocess.PIPE, process_group=0)
            options["process_group"] = self._watcher.pid
        try:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(arguments, **options)
        except BaseException:
            self._end_group()
            raise

    def close(self) -> None:
        """Kill whatever is left of it. Any thread may call this, any number of times."""
        self.process.kill()
        self._end_group()
        self.process.wait()

    def _end_group(self) -> None:
        with self._ending:
            if watcher := self._watcher:
                # Not left to the watcher, whose pipe a fork of this process would hold open.
                with watcher, suppress(ProcessLookupError, PermissionError):
                    os.killpg(watcher.pid, signal.SIGKILL)
                self._watcher = None


def ending(status: int) -> str:
    """How a process ended, in words."""
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

"""What commands say to the shell: exit statuses, and commands that can be pasted back."""

import shlex
import shutil
import sys
from pathlib import Path

from ga_vector.stop import Stop

EXIT_STATUS = {Stop.QUOTA: 3, Stop.REFUSED: 3, Stop.FAILING: 3, Stop.INTERRUPTED: 130}


def command(*arguments: object) -> str:
    """This program with these arguments, spelt so that it works in the user's shell."""
    script = Path(sys.argv[0])
    program = [_short(Path(sys.executable)), script] if script.suffix == ".py" else [_short(script)]
    return shlex.join(map(str, [*program, *arguments]))


def _short(executable: Path) -> Path | str:
    # Not resolved: a virtual environment's python is a link to one that lacks our packages.
    if shutil.which(executable.name) == str(executable):
        return executable.name
    here = Path.cwd()
    return executable.relative_to(here) if here in executable.parents[1:] else executable

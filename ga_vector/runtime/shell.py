"""Where the user's shell differs between POSIX and Windows."""

import os
import shlex

WINDOWS = os.name == "nt"


def split_command(line: str) -> list[str]:
    """The words of a command. On Windows a backslash is part of a path, and escapes nothing."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if WINDOWS:
        words.escape = ""
    return list(words)


def set_variable(name: str, value: str) -> str:
    """How to put a plain word in the environment."""
    if WINDOWS:
        return f'$env:{name}="{value}" in PowerShell, or set {name}={value} in cmd'
    return f"export {name}={value}"

"""Draws docs/run.svg: the screen of a real default run, in a terminal 80 columns wide.

    python docs/picture.py

It needs tmux, and `ga-vector` installed beside the Python that runs it.
"""

import os
import shlex
import subprocess
import sys
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

COMMAND = "ga-vector --config configs/sbx.yaml --name demo"
COLUMNS = 80
# Black, red, green, yellow, blue, magenta, cyan and white.
COLOURS = ["1b2432", "f07178", "7fd8a4", "f0c674", "82aaff", "c792ea", "6cc7e8", "e6eaf0"]
# rich's own template fetches a font.
TEMPLATE = """\
<svg width="720" viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
text {{ font: {char_height}px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}{matrix}</g>
</svg>
"""


def final_screen():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as folder:
        options = {"cwd": folder, "env": os.environ | {"PATH": path}, "check": True, "text": True}

        def call(command):
            return subprocess.run(shlex.split(command), stdout=subprocess.PIPE, **options).stdout

        tmux = "tmux -u -f /dev/null -S socket"
        script = shlex.quote(f"{COMMAND} && touch finished; {tmux} wait-for -S ended; sleep 60")
        call("ga-vector init .")
        call(f"{tmux} new-session -d -x {COLUMNS} -y 60 sh -c {script}")
        call(f"{tmux} wait-for ended")
        screen = call(f"{tmux} capture-pane -p -e -N")
        call(f"{tmux} kill-server")
        if not Path(folder, "finished").exists():
            sys.exit(f"The run failed:\n{screen}")
    return screen


def main():
    screen = Text.from_ansi(final_screen())
    screen.rstrip()
    console = Console(file=StringIO(), record=True, width=COLUMNS)
    console.print(Text.assemble(("$ ", "green"), COMMAND), screen, sep="\n")
    colours = [tuple(bytes.fromhex(colour)) for colour in COLOURS]
    theme = TerminalTheme(colours[0], colours[-1], colours)
    svg = console.export_svg(title="", theme=theme, code_format=TEMPLATE, unique_id="run")
    Path(__file__).with_name("run.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()

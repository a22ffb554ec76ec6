"""Time every command and the library, beside Optuna and pymoo. Prints Markdown."""

import argparse
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.measure import ROOT, Bench
from benchmarks.speed.tables import TABLES

PAGE = ROOT / "docs" / "speed.md"


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES, help="these tables")
    parser.add_argument("--folder", type=Path, help="work here, to measure that disk")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/speed.md")
    arguments = parser.parse_args()
    with TemporaryDirectory(dir=arguments.folder) as folder:
        bench = Bench(Path(folder))
        bench.command("init", ".")
        for name in arguments.only:
            text = TABLES[name](bench)
            if arguments.write:
                place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
                PAGE.write_text(place.sub(f"{text}\n", PAGE.read_text("utf-8"), 1), "utf-8")


main()

"""Files of released formats, rebuilt from frozen dumps."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

DUMPS = Path(__file__).parents[1] / "store"
DUMPED_URL = "http://127.0.0.1:1"


def thaw(version, runs, url):
    """`runs / "run"` and the ledger beside it, as if written for this server a few minutes ago."""
    (runs / "run").mkdir(parents=True)
    shift = None
    for path in runs / "ledger.sqlite", runs / "run" / "journal.sqlite":
        dump = (DUMPS / f"version-{version}" / f"{path.stem}.sql").read_text()
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(dump.replace(DUMPED_URL, url))
            (newest,) = database.execute("SELECT max(time) FROM requests").fetchone()
            shift = shift or round(time.time() - 300 - newest)
            database.execute("UPDATE requests SET time = time + ?", [shift])
            if version > 1 and path.stem == "ledger":
                database.execute("UPDATE requests SET sent = sent + ?", [shift])

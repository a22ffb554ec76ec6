"""The tables of the two files, version by version. A new file goes through every step.

Never edit a released step: add one. Times are seconds since the epoch. Unless a column says
otherwise, an array is bare little-endian bytes, row by row: float64 errors, and int64 trial ids.
"""

from ga_vector.store.database import Format

_JOURNAL_1 = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE arrays (owner TEXT, name TEXT, npy BLOB NOT NULL, PRIMARY KEY (owner, name))",
    """CREATE TABLE broods (
            generation INTEGER PRIMARY KEY, activity TEXT NOT NULL, origins TEXT NOT NULL,
            dtype TEXT NOT NULL, candidates BLOB NOT NULL, parents BLOB NOT NULL, crossed BLOB,
            predicted BLOB, population BLOB NOT NULL)""",
    """CREATE TABLE evaluations (
            number INTEGER PRIMARY KEY, state INTEGER NOT NULL, queries INTEGER NOT NULL,
            errors BLOB NOT NULL)""",
    """CREATE TABLE requests (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, purpose TEXT NOT NULL, evaluation INTEGER,
            fate TEXT, note TEXT)""",
)
_JOURNAL_2 = (
    "ALTER TABLE broods RENAME TO batches",
    "ALTER TABLE batches ADD COLUMN told INTEGER",
    "ALTER TABLE evaluations RENAME TO trials",
    "ALTER TABLE trials RENAME COLUMN number TO id",
    "ALTER TABLE trials ADD COLUMN position INTEGER",
    "ALTER TABLE requests RENAME COLUMN evaluation TO trial",
    "UPDATE facts SET name = 'totals' WHERE name = 'standing'",
    # With this spelling, version 1 kept the best's cost in place of its fitness.
    """UPDATE facts SET json = json_set(json, '$.fitness', -json_extract(json, '$.fitness'))
        WHERE name = 'totals' AND (SELECT json_extract(json, '$.objective.goal') FROM facts
            WHERE name = 'settings') = 'maximize'""",
    """INSERT INTO arrays SELECT 'findings', replace(name, 'stiffness', 'curvatures'), npy
        FROM arrays WHERE owner = 'memory' AND name IN ('scales', 'stiffness')""",
    # It was the state of strategies that have changed. Theirs is rebuilt from the trials.
    "DELETE FROM arrays WHERE owner = 'memory'",
)
JOURNAL_FORMAT = Format("journal", b"gavJ", (_JOURNAL_1, _JOURNAL_2))
"""
facts: `id`, `began`, `names` (of the errors), `settings`, `totals` (a `Totals`), `mock`, `history`
    (its path), `epoch` (the first trial under the present settings and evaluator) and `payers`
    (a `Payer` for each key).
batches: the fields of a `Batch`, numbered from 1. `origins` has a word for each candidate, `dtype`
    is numpy's type string for `candidates` and `crossed`, and `parents` has two ids each, or -1.
    `told` is how many trials had settled when it was proposed.
trials: numbered from 0 in the order of their batches; a pending one has no row. `state` is a
    `State`, `position` its place in the order of settling, and `queries` those charged by then.
    `errors` are raw, so that the objective can change, and empty or NaN without an answer.
requests: the fields of a `Request`, with a `Purpose` and a `Fate`.
arrays: in .npy format. The owners are `hints`, the strategy's newest `state`, and its `findings`.
"""

_LEDGER_1 = (
    "CREATE TABLE salt (bytes BLOB NOT NULL)",
    """CREATE TABLE accounts (
            id INTEGER PRIMARY KEY, server TEXT NOT NULL, key_hash BLOB NOT NULL,
            daily_quota INTEGER, reset_hour REAL, last_sent REAL, UNIQUE (server, key_hash))""",
    """CREATE TABLE requests (
            id INTEGER PRIMARY KEY, account INTEGER NOT NULL, time REAL NOT NULL,
            fingerprint BLOB, holder TEXT)""",
    "CREATE INDEX by_time ON requests (account, time)",
    "CREATE INDEX in_flight ON requests (account, fingerprint) WHERE holder IS NOT NULL",
    """CREATE TABLE answers (
            id INTEGER PRIMARY KEY, account INTEGER NOT NULL, question TEXT NOT NULL,
            run TEXT NOT NULL, time REAL NOT NULL, fingerprint BLOB NOT NULL,
            candidate BLOB NOT NULL, errors BLOB, set_aside REAL)""",
    """CREATE UNIQUE INDEX current ON answers (account, question, fingerprint)
            WHERE set_aside IS NULL""",
    """CREATE TABLE checks (
            account INTEGER NOT NULL, question TEXT NOT NULL, run TEXT NOT NULL,
            change REAL NOT NULL, scatter REAL)""",
)
_LEDGER_2 = (
    "ALTER TABLE requests ADD COLUMN run TEXT",
    "ALTER TABLE requests ADD COLUMN sent REAL",
    "ALTER TABLE requests ADD COLUMN source TEXT",
    "UPDATE requests SET source = (SELECT hex(bytes) FROM salt) || ' ' || id || ' ' || time",
    "CREATE UNIQUE INDEX in_journal ON requests (account, run, sent)",
    "CREATE UNIQUE INDEX in_source ON requests (account, source) WHERE source IS NOT NULL",
    "CREATE INDEX by_fingerprint ON requests (account, fingerprint)",
    "DROP INDEX in_flight",
    "ALTER TABLE answers ADD COLUMN reason TEXT",
    # Version 1 also kept a 400, which may have been a passing fault.
    "UPDATE answers SET set_aside = time WHERE errors IS NULL AND set_aside IS NULL",
    "UPDATE answers SET reason = 'stale' WHERE set_aside IS NOT NULL",
    "CREATE INDEX by_candidate ON answers (account, fingerprint)",
    "ALTER TABLE checks ADD COLUMN newest INTEGER",
)
LEDGER_FORMAT = Format("ledger", b"gavL", (_LEDGER_1, _LEDGER_2))
"""
accounts: `server` has no path or query for an HTTP service, and `key_hash` is `Account.key_hash`
    with the one `salt`. The quota is the one last used.
requests: the fields of a `Payment`. While one is in flight, `holder` names a lock file beside the
    ledger, which the system frees if its process dies.
answers: the fields of an `Answer`, with `candidate` in .npy format. `set_aside` is a time, and
    `reason` says why. `fingerprint` is the 16-byte BLAKE2b of the genes as float64, with -0 as 0.
checks: the relative `change` that a run saw in an earlier answer, and the `scatter` between two
    fresh ones, if it asked twice. It vouches for the answers up to row `newest`.
"""

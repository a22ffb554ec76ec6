"""Three answers, and a log of them in any form."""

import numpy as np

VECTORS = [[0.5, -1.5e-12, 2.25, 1.0], [4.5, 5.0, -6.0, 0.125], [0.25, 7.5, 3e-05, -1.0]]
ERRORS = [[13510723304.19, 368.5], [20.25, 30.5], [45.5, 11.75]]
ROWS = list(zip(VECTORS, ERRORS, strict=True))
TRAIN, VALIDATION = np.transpose(ERRORS).tolist()


def log(row, title=""):
    """A line for each row: `v` is the vector, `g` its bare genes, `t` and `e` its two errors."""
    return title + "".join(
        row.format(v=v, g=",".join(map(str, v)), a=np.array(v), t=t, e=e, i=i, f=t + e) + "\n"
        for i, (v, (t, e)) in enumerate(ROWS)
    )

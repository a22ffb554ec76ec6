"""CUTEst's small problems, from the S2MPJ translation in optiprofiler.

The benchmark's README gives the rule that chose them. Each kind has a tuning and a reporting list.
"""

import logging
from typing import Any

import numpy as np

from benchmarks.queries.problems.kinds import Kind
from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

REACH = 10
"""A missing bound is this many times max(1, |start|) from the start."""

NAMES = {
    Kind.SMOOTH: (
        """BOX3 BRANIN BROWNAL CLUSTERLS CYCLOOCFLS DANWOODLS DEVGLA2 DIAGIQB DQRTIC EXPQUAD
        FREUROTH GENHUMPS GROWTHLS HART6 KSSLS LEVYMONT LOGROS MDHOLE NONDIA OSLBQP PFIT1LS PRICE3B
        QUDLIN SENSORS SINEALI SISSER SSCOSINE TOINTGSS TRIDIA YFIT""",
        """BEALE CHNROSNB CLIFF DANIWOODLS DGOSPEC DIXMAANA1 EGGCRATE EXP2B EXPLIN EXTROSNB
        GAUSSIAN HIMMELBF HUMPS LOGHAIRY LSC1LS MGH09LS MOREBV OSCIGRAD PALMER5B PENTDI RAT43LS
        ROSENBR SCHMVETT SIMBQP SINQUAD SPIN2LS VARDIM WEEDS ZANGWIL2 n10FOLDTRLS""",
    ),
    Kind.NOISY: (
        """BOX3 BROWNAL CLUSTERLS DQRTIC EXPQUAD FREUROTH HART6 KSSLS LEVYMONT LOGROS PFIT1LS
        PRICE3B QUDLIN SSCOSINE""",
        """CHNROSNB CLIFF CURLY10 DEGDIAG DENSCHND EGGCRATE EXTROSNB HATFLDA HELIX HUMPS OSCIGRAD
        RAT43LS ROSENBR SCURLY10""",
    ),
    Kind.KINKED: (
        """ARGLALE CHWIRUT2 CLUSTER CYCLOOCF DANWOOD DEVGLA2NE EIGENA FREURONE GROWTH HYPCIR
        PRICE3NE QINGNE RECIPE SSINE""",
        """BOOTH BROYDN3D DANIWOOD ECKERLE4 ELATVIDUNE EXTROSNBNE GOTTFR HATFLDANE LSC1 MGH09
        OSCIGRNE RSNBRNE THURBER VARDIMNE""",
    ),
    Kind.RESIDUALS: (
        """BIGGS6NE BROWNDENE CHWIRUT2 CLUSTER CUBENE CYCLOOCF ENGVAL2NE FREURONE HS1NE HYPCIR
        KOWOSBNE LEVYMONE MEYER3NE MISRA1B PENLT1NE QINGNE RECIPE SSINE WAYSEA1NE YFITNE""",
        """ARGAUSS BEALENE BOXBOD CHEMRCTA DANIWOOD DENSCHNDNE ELATVIDUNE EXP2NE EXTROSNBNE
        HATFLDANE HELIXNE HIMMELBFNE LANCZOS1 LSC1 OSCIGRNE PALMER5BNE POWELLBS RAT43 TQUARTICNE
        n10FOLDTR""",
    ),
}


def source(name: str) -> Any:
    from optiprofiler.problem_libs.s2mpj import s2mpj_load

    logging.getLogger("optiprofiler").propagate = False  # It warns of each overflow.
    logging.getLogger("optiprofiler").handlers = [logging.NullHandler()]
    return s2mpj_load(name)


def load(kind: Kind, name: str) -> Problem:
    given = source(name)
    start = np.clip(given.x0, given.xl, given.xu)
    reach = REACH * np.maximum(1, np.abs(start))
    low = np.where(np.isfinite(given.xl), given.xl, start - reach)
    high = np.where(np.isfinite(given.xu), given.xu, start + reach)
    matrix, constants = given.aeq, given.beq

    def residuals(vector: Floats) -> Floats:
        return np.concatenate([matrix @ vector - constants, given.ceq(vector)])

    def value(vector: Floats) -> Floats:
        kinked = kind is Kind.KINKED
        return np.array([np.abs(residuals(vector)).sum() if kinked else given.fun(vector)])

    told = kind is Kind.RESIDUALS
    return Problem(
        start=start,
        bounds=np.column_stack([low, high]),
        exact=residuals if told else value,
        noise=0.01 if kind is Kind.NOISY else 0,
        names=tuple(f"r{row}" for row in range(len(residuals(start)))) if told else ("value",),
        residuals=told,
        unit="gap",
    )

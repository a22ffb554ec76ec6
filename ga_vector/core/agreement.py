"""When two answers for one candidate count as the same."""

# Two answers this close differ only by the order of the evaluator's arithmetic.
EXACT = 1e-9
# A difference is noise within so many times the scatter, of which one sample may be small.
SCATTER_MARGIN = 5

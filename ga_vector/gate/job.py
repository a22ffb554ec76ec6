"""What a worker does: call the evaluator, and let no malformed answer through."""

from math import isfinite
from time import monotonic

from ga_vector.core.arrays import Genes
from ga_vector.core.wording import counted
from ga_vector.evaluators.base import Errors, Evaluator, Failure, Rejected, Unusable

# A job comes back after this long, so that answers are saved and work is shared out again.
JOB_SECONDS = 0.02

Result = tuple[float, ...] | Failure


def evaluate_some(evaluator: Evaluator, candidates: Genes, width: int) -> list[Result]:
    """Results for the first one or more candidates. `width` counts the errors, if named."""
    if evaluator.batched:
        try:
            rows = evaluator.evaluate_batch(candidates).tolist()
        except Failure as failure:
            return [failure] * len(candidates)
        return [_checked(evaluator, errors, width) for errors in rows]
    results: list[Result] = []
    deadline = monotonic() + JOB_SECONDS
    for candidate in candidates:
        try:
            results.append(_checked(evaluator, evaluator.evaluate(candidate), width))
        except Rejected as rejection:
            results.append(rejection)
        except Failure as failure:
            return [*results, failure]
        if monotonic() > deadline:
            break
    return results


def evaluate_one(evaluator: Evaluator, candidate: Genes, width: int) -> tuple[float, ...]:
    (result,) = evaluate_some(evaluator, candidate[None].copy(), width)
    if isinstance(result, Failure):
        raise result
    return result


def _checked(evaluator: Evaluator, errors: Errors, width: int) -> Result:
    numbers, width = tuple(map(float, errors)), width or len(evaluator.names)
    if len(numbers) == width and all(map(isfinite, numbers)):
        return numbers
    # A server may garble one reply, but a function would say the same again.
    failure = Unusable if evaluator.account else Rejected
    return failure(f"expected {counted(width, 'finite number')}, and got {numbers[:5]}")

"""A policy as a standalone Python module, and the proof that the module runs alone."""

import pickle
import subprocess
import sys
from tempfile import TemporaryDirectory
from textwrap import indent

import numpy as np

from ga_vector.core.arrays import Mask
from ga_vector.core.errors import InputError
from ga_vector.learn.excerpt import excerpt
from ga_vector.learn.machine import FEATURES, Action, Policy
from ga_vector.learn.order import Order
from ga_vector.learn.rules import merge
from ga_vector.runtime.importer import split

HEADER = '"""A procedure learned by ga-vector.'
TEMPLATE = '''{header} It arranges a list with two pointers and swaps.{caveat}"""

{definition}


def arrange(items):
    """A new list of the items, in order. Tied items may change places."""
    items = list(items)
    n = len(items)
    i = j = 0{start}
    while True:
        after = i < n and j < n and {comparison}
{branches}
'''
LOCALS = {"arrange", "items", "n", "i", "j", "last", "after"}
TRIALS = 5
TRIAL_ITEMS = 30
TRIAL_SECONDS = 120
TRIAL = """
import pickle, sys
source, lists = pickle.load(sys.stdin.buffer)
module = sys.modules["procedure"] = type(sys)("procedure")
exec(compile(source, "procedure.py", "exec"), vars(module))
for items, ranks in lists:
    rank = dict(zip(map(id, items), ranks))
    if [rank[id(item)] for item in module.arrange(items)] != sorted(ranks):
        sys.exit("it puts the items in another order than the function did")
"""


def procedure(policy: Policy, met: Mask, order: Order) -> str:
    """The module's source. A pointer is guarded only where the policy can run it off the end."""
    rules = merge(policy, met, in_turn=True)
    remembers = any(rule.conditions[-1] for rule in rules)
    lines = []
    for rule in rules:
        keyword = "if" if rule is rules[0] else "elif"
        lines.append("else:" if rule is rules[-1] else f"{keyword} {' and '.join(rule.tests)}:")
        lines += [f"    {line}" for line in _statements(rule.action, met & (policy == rule.action))]
        if remembers and rule.action != Action.STOP:
            lines.append(f'    last = "{rule.action.label}"')
    definition, function = excerpt(order.reference), split(order.reference)[1]
    if function in LOCALS:
        definition, function = f"{definition}\n\n\n_{function} = {function}", f"_{function}"
    return TEMPLATE.format(
        header=HEADER,
        caveat=f"\n\nIt relies on the items falling into at most {order.groups} groups.\n"
        if order.groups
        else "",
        definition=f"\n{definition}" if definition.startswith(("def ", "@")) else definition,
        start='\n    last = "start"' if remembers else "",
        comparison=f"{function}(items[i]) > {function}(items[j])"
        if order.key == "score"
        else f"{function}(items[i], items[j]) > 0",
        branches=indent("\n".join(lines), " " * 8),
    )


def try_alone(source: str, order: Order) -> None:
    """Arrange the user's items in a fresh Python that sees none of the user's other files."""
    rng = np.random.default_rng(0)
    shuffles = [rng.permutation(len(order.items))[:TRIAL_ITEMS] for _ in range(TRIALS)]
    picks = [*(shuffles[0][:length] for length in range(3)), *shuffles]
    lists = [([order.items[at] for at in pick], order.ranks[pick].tolist()) for pick in picks]
    with TemporaryDirectory() as elsewhere:
        try:
            subprocess.run(
                [sys.executable, "-I", "-c", TRIAL],
                input=pickle.dumps((source, lists)),
                capture_output=True,
                cwd=elsewhere,
                timeout=TRIAL_SECONDS,
                check=True,
            )
            return
        except subprocess.TimeoutExpired:
            fault = f"it was still running after {TRIAL_SECONDS} s"
        except subprocess.CalledProcessError as error:
            fault = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    raise InputError(
        f"{order.key}: the procedure does not work alone, so nothing was written: {fault}. The "
        "function may use its own module and installed packages, but no other file of yours."
    )


def _statements(action: Action, states: Mask) -> list[str]:
    _, _, i_ends, j_ends, _ = (FEATURES[:, states] == 2).any(axis=1)
    swap = "items[i], items[j] = items[j], items[i]"
    return {
        Action.STOP: ["return items"],
        Action.ADVANCE_I: ["i = min(i + 1, n)" if i_ends else "i += 1"],
        Action.ADVANCE_J: ["j = min(j + 1, n)" if j_ends else "j += 1"],
        Action.RESET_I: ["i = 0"],
        Action.RESET_J: ["j = 0"],
        Action.SWAP: ["if i < n and j < n:", f"    {swap}"] if i_ends or j_ends else [swap],
    }[action]

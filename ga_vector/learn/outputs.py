"""What a learned policy is written as: a table, a state machine and a procedure."""

import csv
from collections import defaultdict
from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from ga_vector.core.arrays import Mask
from ga_vector.core.errors import InputError
from ga_vector.learn.machine import FEATURES, Action, Policy
from ga_vector.learn.order import Order
from ga_vector.learn.procedure import HEADER, procedure, try_alone
from ga_vector.learn.rules import last_label, merge

PROCEDURE = "procedure.py"
COLUMNS = ("item i against item j", "i against j", "i", "j", "last action", "action")


def files(policy: Policy, met: Mask, order: Order) -> dict[str, str]:
    source = procedure(policy, met, order)
    try_alone(source, order)
    return {
        "transitions.csv": table(policy, met),
        "machine.dot": state_machine(policy, met),
        PROCEDURE: source,
    }


def check_folder(folder: Path) -> None:
    """Refuse, before any training, to replace a file that the user wrote."""
    if folder.is_file():
        raise InputError(f"--out: {folder} is a file. Name a folder.")
    file = folder / PROCEDURE
    if file.is_file() and not file.read_bytes().startswith(HEADER.encode()):
        raise InputError(f"--out: {file} was not written by learn. Choose another folder.")


def write(folder: Path, texts: Mapping[str, str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"--out: cannot write {error.filename}: {error.strerror}.") from None


def table(policy: Policy, met: Mask) -> str:
    """CSV whose rows hold in any order."""
    text = StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(COLUMNS)
    for rule in sorted(merge(policy, met, in_turn=False), key=lambda rule: rule.action):
        cells = [condition.code if condition else "any" for condition in rule.conditions]
        rows.writerow([*(cell.replace('"', "") for cell in cells), rule.action.label])
    return text.getvalue()


def state_machine(policy: Policy, met: Mask) -> str:
    """Graphviz source. A node is an action just taken, and an edge says when the next follows."""
    lines = [
        "digraph policy {",
        '    graph [label="after: item i belongs after item j", fontname=Helvetica, nodesep=0.6]',
        '    node [shape=box, style="rounded,filled", fillcolor=aliceblue, fontname=Helvetica]',
        "    edge [fontname=Helvetica, fontsize=11]",
        "    start [shape=oval, fillcolor=white]",
        "    stop [shape=oval, fillcolor=white, peripheries=2]",
    ]
    for last in Action:
        reasons = defaultdict(list)
        for rule in merge(policy, met & (FEATURES[-1] == last), in_turn=False):
            reasons[rule.action].append(" and ".join(rule.tests))
        for action, texts in sorted(reasons.items()):
            label = r" \n or ".join(texts)
            lines.append(f'    "{last_label(last)}" -> "{action.label}" [label=" {label} "]')
    return "\n".join([*lines, "}", ""])

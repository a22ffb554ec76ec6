"""A table as each program saves it."""

import csv
import gzip
import io
import json

import numpy as np
import openpyxl

from tests.support.files import npy


def npz(**arrays):
    np.savez_compressed(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def xlsx(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def delimited(rows, mark=".", **dialect):
    cells = ([str(cell).replace(".", mark) for cell in row] for row in rows)
    csv.writer(text := io.StringIO(), **dialect).writerows(cells)
    return text.getvalue()


def records(header, rows):
    return [dict(zip(header, row, strict=True)) for row in rows]


def columns(header, rows):
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


def lines(header, rows, between, after):
    fields = ([f"{name}{between}{x}" for name, x in r.items()] for r in records(header, rows))
    return "\n".join(map(after.join, fields))


NAMED = {
    "csv": lambda h, r: delimited([h, *r]),
    "quoted": lambda h, r: "\ufeff" + delimited([h, *r], quoting=csv.QUOTE_ALL),
    "indexed": lambda h, r: delimited([["", *h], *([i, *row] for i, row in enumerate(r))]),
    "tsv": lambda h, r: delimited([h, *r], delimiter="\t").encode("utf-16"),
    "spaces": lambda h, r: delimited([h, *r], delimiter=" "),
    "decimal commas": lambda h, r: delimited([h, *r], ",", delimiter=";"),
    "quoted decimal commas": lambda h, r: delimited([h, *r], ","),
    "gzip": lambda h, r: gzip.compress(delimited([h, *r]).encode()),
    "xlsx": lambda h, r: xlsx([h, *r]),
    "npz": lambda h, r: npz(**columns(h, r)),
    "json": lambda h, r: json.dumps(records(h, r), indent=1),
    "json lines": lambda h, r: "\n".join(map(json.dumps, records(h, r))),
    "json columns": lambda h, r: json.dumps(columns(h, r)),
    "pandas": lambda h, r: json.dumps({k: dict(enumerate(v)) for k, v in columns(h, r).items()}),
    "python": lambda h, r: repr(records(h, r)),
    "key=value": lambda h, r: lines(h, r, "=", " "),
    "labelled lines": lambda h, r: lines(h, r, ": ", "\n"),
}
BARE = {
    "csv": delimited,
    "tsv": lambda r: delimited(r, delimiter="\t"),
    "decimal commas": lambda r: delimited(r, ",", delimiter=";"),
    "xlsx": xlsx,
    "npy": lambda r: npy(np.array(r)),
    "json": json.dumps,
    "json lines": lambda r: "\n".join(map(json.dumps, r)),
    "tuples": lambda r: repr(list(map(tuple, r))),
    "numpy": lambda r: np.array2string(np.array(r), floatmode="unique"),
}

"""Opening a user's file, as text, a sheet or numbers. Its content tells its format."""

import csv
import gzip
import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.inputs.names import Role, role
from ga_vector.inputs.notation import Notation, plain
from ga_vector.inputs.sheet import Field, Sheet
from ga_vector.inputs.text import text_rows

MAX_BYTES, MAX_ROWS = 100_000_000, 5_000_000
_cell = Notation().cell


def read_text(file: Path, limit: int = MAX_BYTES) -> str:
    return _decode(_read_bytes(file, limit), file)


def read_sheet(file: Path, max_bytes: int = MAX_BYTES, max_rows: int = MAX_ROWS) -> Sheet:
    if not isinstance(content := _unpacked(file, max_bytes), str):
        return Sheet(file, enumerate(_records(content), 1), "row", max_rows, "")
    notation = Notation(content)
    if re.match(r"\s*[\[{]", content) and ("{" in content or not notation.in_numbers):
        load = json.JSONDecoder(parse_int=float, object_pairs_hook=_object).decode
        with suppress(json.JSONDecodeError, RecursionError):
            return Sheet(file, enumerate(_records(load(content)), 1), "record", max_rows, "")
        with suppress(json.JSONDecodeError, RecursionError):
            lines = enumerate((line[0].strip() for line in re.finditer("(?m)^.*", content)), 1)
            rows = ((at, row) for at, line in lines if line for row in _records(load(line)))
            return Sheet(file, rows, "line", max_rows, "")
    return Sheet(file, text_rows(content, notation, file), "line", max_rows, content)


def read_table(file: Path) -> Floats:
    """Numbers as `(rows, columns)`, less a column that is headed as the index."""
    sheet = read_sheet(file)
    columns = [c for c in sheet.columns if c.name.lower() not in ("index", "id", "unnamed: 0")]
    columns = [c for c in columns if c.numeric or (c.name and len(c.cells) * 2 > sheet.height)]
    join = sheet.stacked if any(column.width > 1 for column in columns) else sheet.side_by_side
    cells = join(columns) if columns else np.empty((0, 0), int)
    table = sheet.values(cells)
    for row in cells[~np.isfinite(table).all(axis=1)]:
        raise sheet.mistake(row.max(), "has an empty cell, NaN or infinity. Fill or remove it.")
    return table


def _read_bytes(file: Path, limit: int) -> bytes:
    try:
        _check_size(file, file.stat().st_size, limit)
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file}: cannot be read: {str(error.strerror).lower()}.") from None


def _check_size(file: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{file}: is larger than the limit of {limit // 1_000_000} MB.")


def _decode(content: bytes, file: Path) -> str:
    if "\0" in (text := content.decode(json.detect_encoding(content), errors="replace")):
        raise InputError(f"{file}: is not UTF-8 text. Save it as that.")
    return text


def _unpacked(file: Path, limit: int) -> object:
    """The file's text, or its arrays as lists."""
    content = _read_bytes(file, limit)
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
            _check_size(file, len(content), limit)
        if content.startswith(np.lib.format.MAGIC_PREFIX):
            return _listed(np.load(io.BytesIO(content)))
        if content.startswith(b"PK\3\4"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            _check_size(file, sum(member.file_size for member in archive.filelist), limit)
            if "[Content_Types].xml" in archive.namelist():
                return plain(_worksheet(content, file))
            return {name: _listed(array) for name, array in np.load(io.BytesIO(content)).items()}
    except InputError:
        raise
    except Exception:  # these libraries raise errors of every kind at a damaged file
        raise InputError(f"{file}: is not a whole array, workbook or gzip file.") from None
    return plain(_decode(content, file))


def _listed(array: Any) -> Any:
    """As lists, with a record for each row of a structured array, whose fields have names."""
    if not (names := array.dtype.names):
        return array.tolist() if array.size else []
    rows = zip(*(_listed(array.ravel()[name]) for name in names), strict=True)
    return [dict(zip(names, row, strict=True)) for row in rows]


def _worksheet(content: bytes, file: Path) -> str:
    """The one sheet that has numbers, as tab-separated text."""
    import openpyxl

    texts = []
    for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
        sheet.reset_dimensions()  # some programs state them wrongly
        csv.writer(text := io.StringIO(), "excel-tab").writerows(sheet.values)
        texts.append(text.getvalue())
    if len(data := [text for text in texts if re.search(r"\d\t-?\d|\d[.,]\d", text)]) > 1:
        raise InputError(f"{file}: has numbers on {len(data)} sheets. Save the one to read alone.")
    return (data or texts)[0]


def _object(pairs: list[tuple[str, Any]]) -> object:
    """A JSON object, or the list of records that it stands for."""
    value, (first, inner) = dict(pairs), pairs[0] if pairs else ("", {})
    if first.startswith(("[", "(")):  # {vector: errors}
        return [{"": vector, "errors": errors} for vector, errors in pairs]
    if len(value) < len(pairs):
        return [dict([pair]) for pair in pairs]
    if "columns" in value:  # pandas' "split", and W&B's tables
        with suppress(KeyError, TypeError, ValueError):
            return [dict(zip(map(str, value["columns"]), r, strict=True)) for r in value["data"]]
    if len(pairs) > 1 and all(type(v) is dict and v.keys() == inner.keys() for _, v in pairs):
        if all(map(str.isdecimal, inner)):  # pandas' default: {column: {row: cell}}
            return [{name: cells[row] for name, cells in pairs} for row in inner]
        return value if role(first) is Role.ERROR else list(value.values())  # {trial: record}
    return value


def _records(value: object, name: str = "") -> Iterator[list[Field]]:
    """A value's own fields, and then a record for each list or object in a list."""
    inner: list[tuple[object, str]] = []
    if fields := list(_fields(value, name, inner)):
        yield fields
    for item in inner:
        yield from _records(*item)


def _fields(value: Any, name: str, inner: list[tuple[object, str]]) -> Iterator[Field]:
    if type(value) is dict and all(map(str.isdecimal, value)):
        value = [value[key] for key in sorted(value, key=float)]
    if type(value) is dict:
        for key, item in value.items():
            yield from _fields(item, f"{name}.{key}" if name else key, inner)
    elif type(value) is not list:
        yield name, [value] if type(value) is float else _cell(str(value))
    elif set(map(type, value)) == {float}:
        yield name, value
    else:
        inner += [(x, "" if type(x) is dict else name) for x in value if type(x) in (list, dict)]
        cells = [_cell(str(item)) for item in value if type(item) not in (list, dict)]
        singles = [cell[0] for cell in cells if len(cell) == 1]
        yield from ((name, part) for part in [singles, *(c for c in cells if c[1:])] if part)

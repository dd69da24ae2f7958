"""The one row reader: it picks a file's format and yields the wanted columns."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from textcat.datasets.files.cells import Row, make_row
from textcat.datasets.files.columns import HEADER_ROWS, Columns, fold
from textcat.datasets.files.delimited import DELIMITERS, delimited_rows
from textcat.datasets.files.folders import folder_records
from textcat.datasets.files.lines import MAX_LINE, STANDARD_INPUT, display_name, read_lines
from textcat.datasets.files.options import ReadOptions, flag
from textcat.datasets.files.parquet import parquet_rows
from textcat.datasets.files.records import MAX_JSON_LINE, json_lines, json_records, record_rows
from textcat.errors import InputError

_FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
}
_ADVICE_FOR_SUFFIX = {
    **dict.fromkeys((".gz", ".tgz", ".bz2", ".xz", ".zip", ".7z", ".tar"), "unpack it first"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as xlsx or CSV"),
    **dict.fromkeys((".doc", ".docx", ".rtf", ".pdf"), "save it as plain text"),
}
_DELIMITER = re.compile(f"[{DELIMITERS}]")


def read_rows(path: Path, options: ReadOptions, columns: Columns) -> Iterator[Row]:
    try:
        yield from _rows(path, options, columns)
    except OSError as error:
        raise InputError(f"can't read {error.filename or path}: {error.strerror}") from None


def _rows(path: Path, options: ReadOptions, columns: Columns) -> Iterator[Row]:
    name, suffix = display_name(path), path.suffix.lower()
    labelled = "labels" in columns.required.values()
    if path != STANDARD_INPUT and path.is_dir():
        return record_rows(name, folder_records(path, options.encoding, labelled), columns)
    kind = options.format or _FORMAT_OF_SUFFIX.get(suffix)
    if kind is None and suffix in _ADVICE_FOR_SUFFIX:
        raise InputError(f"{name}: can't read {suffix} files; {_ADVICE_FOR_SUFFIX[suffix]}")
    if kind in ("xlsx", "parquet") and path == STANDARD_INPUT:
        raise InputError(f"{kind} can't be read from standard input; give the file's path")
    if kind == "parquet":
        return parquet_rows(path, columns)
    if kind == "xlsx":
        from textcat.datasets.files.workbook import workbook_rows  # slow to import

        return workbook_rows(path, options.sheet, columns)

    lines = read_lines(path, options.encoding, MAX_JSON_LINE if kind == "json" else MAX_LINE)
    if kind is None:
        head = list(islice(lines, HEADER_ROWS))
        kind, lines = _guess_format(head, options, columns), chain(head, lines)
    if kind == "jsonl":
        return record_rows(name, json_lines(name, lines), columns)
    if kind == "json":
        return record_rows(name, json_records(name, lines, columns), columns)
    if kind == "lines":
        return _line_rows(name, lines, columns)
    return delimited_rows(name, lines, kind, options, columns)


def _guess_format(head: list[str], options: ReadOptions, columns: Columns) -> str:
    """The format of standard input, or of a file whose name doesn't tell."""
    lines = [line[:10_000].strip() for line in head if not line.isspace()]
    if not lines:
        return "lines"
    if re.match(r'\{\s*"', lines[0]):
        return "jsonl"
    if re.match(r'\[\s*(\{\s*"|\]$)|\{\s*"', "".join(lines[:3])):
        return "json"
    wants_table = options.delimiter or list(columns.required) != ["text"]
    return "csv" if wants_table or _has_header(lines) else "lines"


def _has_header(lines: list[str]) -> bool:
    """Whether these lines are a table's rather than a document each."""
    if len(lines) == 1 and " " in lines[0]:
        return False
    for index, line in enumerate(lines):
        names = [fold(name).strip('"') for name in _DELIMITER.split(line)]
        is_prose = re.search(r"[,;] ", line) and any(" " in name for name in names)
        if is_prose or (index > 0 and len(names) == 1):
            continue
        # A table without a `text` column must get a message, not a prediction for its header.
        plain_names = index == 0 and len(names) > 1 and all(map(str.isidentifier, names))
        if plain_names or not {"text", "id", "labels"}.isdisjoint(names):
            return True
    return False


def _line_rows(name: str, lines: Iterator[str], columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if len(columns.required) > 1:
            raise InputError(f"{name}: plain lines have no columns; check {flag('format')}")
        yield make_row(f"{name}, line {number}", [line], dict.fromkeys(columns.required, 0))

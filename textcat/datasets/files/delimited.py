"""CSV and TSV."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from textcat.datasets.files.cells import MAX_CELL, Row
from textcat.datasets.files.columns import HEADER_ROWS, Columns, filled, table_rows
from textcat.datasets.files.options import ReadOptions, flag
from textcat.errors import InputError

DELIMITERS = ",;\t|"
_UNIT_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\W*', re.IGNORECASE)


def delimited_rows(
    name: str, lines: Iterator[str], kind: str, options: ReadOptions, columns: Columns
) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    head = list(islice(lines, HEADER_ROWS))
    delimiter = options.delimiter
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        delimiter, head[0] = delimiter or hint[1], "\n"
    if kind == "raw-tsv":
        grid = _split_rows(name, chain(head, lines), delimiter or "\t")
    else:
        grid = _quoted_rows(name, chain(head, lines), delimiter or _find_delimiter(head, columns))
    return table_rows(name, grid, columns)


def _find_delimiter(head: list[str], columns: Columns) -> str:
    """The delimiter that reveals the header."""
    tables = {
        delimiter: _loosely_parsed(head, delimiter) for delimiter in (_UNIT_SEPARATOR, *DELIMITERS)
    }
    # A header of one column matches the first of these, so commas stay in its texts.
    found = {delimiter: columns.find_header(table) for delimiter, table in tables.items()}
    starts = {delimiter: start for delimiter, start in found.items() if start is not None}
    if starts:
        return min(starts, key=starts.__getitem__)
    # Without a header, this only serves the message that lists the columns.
    return max(DELIMITERS, key=lambda each: min(filter(None, map(filled, tables[each])), default=0))


def _loosely_parsed(head: list[str], delimiter: str) -> list[list[str]]:
    starts = (line[:100_000] for line in head)
    return list(csv.reader(starts, delimiter=delimiter, skipinitialspace=True))


def _split_rows(name: str, lines: Iterable[str], delimiter: str) -> Iterator[tuple[str, list]]:
    for number, line in enumerate(lines, 1):
        yield f"{name}, line {number}", line.rstrip("\n").split(delimiter)


def _quoted_rows(name: str, lines: Iterable[str], delimiter: str) -> Iterator[tuple[str, list]]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != " ")
    advice = 'close the quote, and write "" for a quote inside quotes'
    if delimiter == "\t":
        advice += f"; if quotes are ordinary text in this file, use {flag('format', 'raw-tsv')}"
    line, warned = 1, False
    try:
        for values in reader:
            place = f"{name}, line {line}"
            if reader.line_num > line and not warned and _looks_like_rows(values, delimiter):
                warned = True
                warnings.warn(
                    f"{place}: a quoted cell runs to line {reader.line_num} and seems to hold "
                    f"whole rows; if so, {advice}",
                    stacklevel=2,
                )
            yield place, values
            line = reader.line_num + 1
    except csv.Error as error:
        problem = "a quote is never closed, or text follows its closing quote"
        if "field limit" in str(error):
            problem = f"a cell passes the limit of {MAX_CELL:,} characters, or a quote is open"
        raise InputError(f"{name}, line {line}: {problem}; {advice}") from None


def _looks_like_rows(values: list[str], delimiter: str) -> bool:
    """Whether each line of a row has a full row's cells, as when two stray quotes pair up."""
    # In prose, a space or a closing quote follows a comma.
    boundary = re.compile(re.escape(delimiter) + r"""(?=[^\s"'’”)])""")
    lines = delimiter.join(values).split("\n")
    return len(values) > 1 and all(len(boundary.findall(x)) == len(values) - 1 for x in lines)

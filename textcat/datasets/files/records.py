"""JSON and JSON Lines, where each record names its own columns."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from textcat.datasets.files.cells import Row, make_row
from textcat.datasets.files.columns import Columns
from textcat.errors import InputError

#: A JSON file is often a single line.
MAX_JSON_LINE = 1_000_000_000

# An object becomes a tuple of (key, value) pairs, because a dict would hide a repeated key.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, strict=False)

#: A record's place and its parsed value.
Record = tuple[str, Any]


def record_rows(name: str, records: Iterable[Record], columns: Columns) -> Iterator[Row]:
    """A key that a record lacks is an empty cell, but every record needs some text."""
    text_columns = {column for column, option in columns.required.items() if option == "text"}
    seen: dict[str, None] = {}
    place = name

    @lru_cache(maxsize=256)
    def positions_of(keys: tuple[str, ...]) -> dict[str, int]:
        positions = columns.positions(keys, place)
        if text_columns.isdisjoint(positions):
            columns.require(keys, place)
        if columns.missing(seen):
            seen.update(dict.fromkeys(positions if len(seen) > 100 else keys))
        return positions

    for place, record in records:
        if not isinstance(record, tuple) or not record:
            raise InputError(f'{place}: expected an object such as {{"text": "..."}}')
        keys, values = zip(*record, strict=True)
        yield make_row(place, values, positions_of(keys))
    if seen:
        columns.require(seen, name)


def json_lines(name: str, lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line := line.strip():
            yield f"{name}, line {number}", _parse(name, line, number)


def json_records(name: str, lines: Iterable[str], columns: Columns) -> Iterator[Record]:
    """The records of one JSON document, or of JSON Lines that were saved as .json."""
    text = "".join(lines)
    first_line, _, rest = text.lstrip().partition("\n")
    if (first_line.rstrip().endswith("}") and rest.lstrip().startswith("{")) or not first_line:
        yield from json_lines(name, text.split("\n"))
        return
    del first_line, rest
    for number, record in enumerate(_unwrap(name, _parse(name, text, 1), columns), 1):
        yield f"{name}, record {number}", record


def _unwrap(name: str, document: Any, columns: Columns) -> list:
    """The list of records: the document itself, or its one member that is such a list."""
    if isinstance(document, list):
        return document
    if not isinstance(document, tuple) or not columns.missing(key for key, _ in document):
        return [document]
    tables = [
        (key, value)
        for key, value in document
        if isinstance(value, list) and value and isinstance(value[0], tuple)
    ]
    if len(tables) > 1:
        keys = ", ".join(repr(key) for key, _ in tables[:5])
        raise InputError(f"{name} holds several lists of records ({keys}); keep one in each file")
    return tables[0][1] if tables else [document]


def _parse(name: str, text: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"{name}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: broken JSON: {error.msg.removesuffix(' at')}") from None
    except RecursionError:
        raise InputError(f"{name}, line {first_line}: the JSON is nested too deeply") from None

"""Deciding from a whole column whether its cells hold one label or several."""

import re
from collections.abc import Collection

from textcat.datasets.files.options import NONE, flag
from textcat.errors import InputError

#: These are rare inside a name, so they separate labels.
_SEPARATORS = ";|\n"
#: These are common inside a name, so they never do unless the user says so.
_JOINERS = "/+& "
_PROSE_COMMA = re.compile(r",\s|\d,\d")


def split_cell(cell: str, separator: str | None) -> list[str]:
    parts = cell.split(separator) if separator else [cell]
    return [part.strip() for part in parts if part.strip()]


def find_separator(places: dict[str, str], whole: set[str]) -> str | None:
    """The separator of the cells that key `places`, given labels known to be `whole`."""

    def cells_with(mark: str) -> list[str]:
        inside_a_label = any(mark in label for label in whole)
        return [] if inside_a_label else [cell for cell in reversed(places) if mark in cell]

    def ambiguous(cell: str, mark: str) -> InputError:
        shown = {"\n": "newline", " ": "space"}.get(mark, f'"{mark}"')
        return InputError(
            f"{places[cell]}: is {cell[:60]!r} one label or several? To split such cells, "
            f"use --label-separator {shown}; to keep them, {flag('label_separator', NONE)}"
        )

    used = [mark for mark in _SEPARATORS if cells_with(mark)]
    separator = used[0] if used else None
    # With "a;\nb" the line break is only padding.
    for mark in used[1:]:
        for cell in cells_with(mark):
            if any(mark in part for part in split_cell(cell, separator)):
                raise ambiguous(cell, mark)
    alone = whole.union(part for cell in places for part in split_cell(cell, separator))
    if not separator and (cells := cells_with(",")):
        if not _commas_separate(cells, alone):
            raise ambiguous(cells[0], ",")
        return ","
    for mark in "," + _JOINERS:
        cells = [cell for cell in cells_with(mark) if cell in alone]
        if cells and _parts(cells, mark) <= alone:
            raise ambiguous(cells[0], mark)
    return separator


def _commas_separate(cells: list[str], alone: set[str]) -> bool:
    """Whether the commas are evidently not those of a name such as "Food, drink"."""
    parts = _parts(cells, ",")
    mentions = sum(len(split_cell(cell, ",")) for cell in cells)
    if any(map(_PROSE_COMMA.search, cells)):
        return parts <= alone or len(cells) > 2 * len(parts)
    return not parts.isdisjoint(alone) or mentions > len(parts)


def _parts(cells: Collection[str], separator: str) -> set[str]:
    return {part for cell in cells for part in split_cell(cell, separator)}

"""Reading data for a saved model, by default from the columns that it was trained on."""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from experiments.columns import OPTIONAL
from experiments.commands import data_options
from textcat.errors import InputError

if TYPE_CHECKING:
    from textcat.datasets.files import ReadOptions
    from textcat.model import Model

Data = TypeVar("Data")
#: A batch ends at whichever comes first, which keeps memory constant.
BATCH_DOCUMENTS, BATCH_CHARACTERS = 2000, 2_000_000


def add_arguments(parser: argparse.ArgumentParser, labelled: bool) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file that `textcat train` saved")
    data_options.add_arguments(parser, labelled)


def read_for(model: Model, args: argparse.Namespace, read: Callable[[ReadOptions], Data]) -> Data:
    """Try the training file's columns, then the usual names."""
    given = data_options.read_options(args)
    if not (Path(args.data).is_file() or Path(args.data).is_dir()):
        return read(given)  # A pipe can be read only once.
    trained = model.about.get("columns", {})
    unset = {key: value for key, value in trained.items() if getattr(args, key, "") is None}
    attempts = [
        replace(given, **{key: value for key, value in unset.items() if key not in lacking})
        for lacking in ((), ("split",), ("id",), OPTIONAL, unset)
    ]
    errors: list[InputError] = []
    for options in dict.fromkeys(attempts):
        try:
            data = read(options)
        except InputError as error:
            errors.append(error)
            continue
        if options.text != attempts[0].text and _has_columns(args):
            warnings.warn(
                f"reading the column `text`, not those of training: {errors[0]}", stacklevel=1
            )
        return data
    raise errors[0]


def _has_columns(args: argparse.Namespace) -> bool:
    from textcat.datasets.files.formats import format_of_name

    path = Path(args.data)
    return path.is_file() and (args.format or format_of_name(path)) not in (None, "lines")


def batches(model: Model, args: argparse.Namespace) -> Iterator[tuple[list[str], list[str]]]:
    """The ids and texts of DATA, a batch at a time."""
    from textcat.datasets.files import stream_documents

    def started(options: ReadOptions) -> Iterator[tuple[str, str]]:
        rows = stream_documents(args.data, options)
        return chain(list(islice(rows, 1)), rows)

    ids, texts, characters = [], [], 0
    for name, text in read_for(model, args, started):
        ids.append(name)
        texts.append(text)
        characters += len(text)
        if len(ids) == BATCH_DOCUMENTS or characters >= BATCH_CHARACTERS:
            yield ids, texts
            ids, texts, characters = [], [], 0
    if ids:
        yield ids, texts

"""Arguments that several commands share."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from textcat.errors import InputError


def whole_number(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be a whole number, {lowest} or more")
        return int(text)

    return number


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=whole_number(1), metavar="N", help="cores to use (default: all)"
    )


def check_output(path: Path, inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, a file that cannot be written or that would replace an input."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give a file name")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file")
    for source in inputs:
        if source and path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(f"{path} is also an input, and writing there would destroy it")

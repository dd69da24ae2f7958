"""Text to words, in any script.

Texts are first cut at ASCII spaces and punctuation, which is fast. Only the distinct pieces that
hold other characters then go through Unicode normalization and segmentation.
"""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

_LOWER_OR_SPACE = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ")
    for byte in range(256)
)
_SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


class Tokens(NamedTuple):
    """Many texts as one stream of word numbers."""

    words: list[str]
    stream: np.ndarray
    #: Text i is stream[starts[i]:starts[i + 1]], and its body begins at bodies[i].
    starts: np.ndarray
    bodies: np.ndarray


def tokenize(text: str) -> list[str]:
    """The words of `text`, normalized and case-folded."""
    return [word for piece in _cut(text) for word in _words(piece.decode())]


def tokenize_all(texts: Sequence[str]) -> Tokens:
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    numbered, ends = array("i"), [0]
    for text in texts:
        title, _, body = text.partition("\n")
        for part in (title, body):
            numbered.fromlist(list(map(numbers.__getitem__, _cut(part))))
            ends.append(len(numbered))
    stream, bounds = np.frombuffer(numbered, dtype=np.intc), np.array(ends)
    pieces = b" ".join(numbers).decode()
    words = pieces.split(" ") if pieces else []
    if not pieces.isascii():
        words, parts = number_lists([_words(piece) for piece in words])
        stream, lengths = parts.expand(stream)
        bounds = offsets(lengths)[bounds]
    return Tokens(words, stream, bounds[::2], bounds[1::2])


class Lists(NamedTuple):
    """Lists of numbers, end to end."""

    values: np.ndarray
    starts: np.ndarray

    def expand(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lists numbered `keys`, end to end, and the length of each."""
        lengths = np.diff(self.starts)[keys]
        ends = offsets(lengths)
        positions = np.repeat(self.starts[keys] - ends[:-1], lengths)
        positions += np.arange(len(positions), dtype=positions.dtype)
        return self.values[positions], lengths


def number_lists(lists: Sequence[Sequence[str]]) -> tuple[list[str], Lists]:
    """The distinct strings in order, and `lists` as their numbers."""
    names, values = number(list(chain.from_iterable(lists)))
    return names, Lists(values, offsets(np.fromiter(map(len, lists), np.int32, len(lists))))


def number(strings: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct strings in order, and each string's place there (-1 for the empty string).

    Sorted, so that sums over terms run in one order whichever other documents are present.
    """
    names = sorted(set(strings) - {""})
    places = dict(zip(names, count()))
    places[""] = -1
    return names, np.fromiter(map(places.__getitem__, strings), np.int32, len(strings))


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each of consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int32)
    lengths.cumsum(out=starts[1:])
    return starts


def _cut(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_LOWER_OR_SPACE).split()


def _words(piece: str) -> list[str]:
    if piece.isascii():
        return [piece]
    invisible, word, letter = _patterns()
    piece = unicodedata.normalize("NFKC", invisible.sub("", piece)).casefold()
    found = []
    for spaceless, other in word.findall(unicodedata.normalize("NFKC", piece)):
        if spaceless:
            # No spaces mark the words, so letters and pairs of letters stand in for them.
            letters = letter.findall(spaceless)
            found += letters + list(map(str.__add__, letters, letters[1:]))
        else:
            found.append(other)
    return found


@cache
def _patterns() -> tuple[Any, ...]:
    import regex

    spaced = rf"[[\p{{L}}\p{{N}}]--{_SPACELESS}]"
    return tuple(
        regex.compile(pattern, regex.VERSION1)
        for pattern in (
            r"[\p{Default_Ignorable_Code_Point}--\u200b]",
            rf"((?:[{_SPACELESS}&&[\p{{L}}\p{{N}}]]\p{{M}}*)+)"
            rf"|({spaced}[{spaced}\p{{M}}]*|\p{{Extended_Pictographic}})",
            r".\p{M}*",
        )
    )

"""Large synthetic corpora for the benchmarks: newswire in Reuters' format, and labelled tables.

A document mixes English function words, made-up background words, and words of its labels and of
their families. Background words follow Zipf's law with no last rank, so the vocabulary grows with
the corpus as Heaps' law says. The language depends only on the number of labels; the seed picks
the documents.
"""

import csv
import functools
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

TRAIN_STORIES, TEST_STORIES, CATEGORIES, STORY_WORDS = 9_603, 3_299, 90, 130
STORIES_PER_FILE = 1_000
BATCH = 2_000

FUNCTION_WORDS = (  # noqa: SIM905
    "the of to in and a it for on is that its from by at with be was will has as an would not "
    "which but are have this were had or they also about up been more than after their over"
).split()
SYLLABLES = [
    onset + vowel for vowel in "aoeiu" for onset in [*"bdfgklmnprstvz", "br", "ch", "st", "tr"]
]
CODAS = "nrltmdk"
ENDINGS, ENDING_SHARES = ["", "s", "ed", "ing", "er"], [0.7, 0.14, 0.08, 0.06, 0.02]
ACCENTED = str.maketrans("aeiou", "äéíøü")
CYRILLIC = str.maketrans("abcdefghiklmnoprstuvz", "абцдефгхиклмнопрстувз")

FAMILY_SIZE = 6
TOPIC_WORDS = 150
#: The share of a document's words that are function words, and that repeat an earlier word.
FUNCTION_SHARE, REPEAT_SHARE = 0.35, 0.2

Document = tuple[list[str], str]


def write_newswire(folder: str | Path, scale: float, seed: int = 0) -> None:
    """Write reut2-NNN.sgm files with `scale` times ModApte's training and test stories."""
    source = Source(CATEGORIES, STORY_WORDS, skew=1.4, unlabelled=0.15, seed=seed)
    stories = (
        (part, document)
        for part, size in (("TRAIN", TRAIN_STORIES), ("TEST", TEST_STORIES))
        for document in source.draw(round(size * scale), every_label=True)
    )
    markup = (_sgml(number, part, *document) for number, (part, document) in enumerate(stories, 1))
    Path(folder).mkdir(parents=True, exist_ok=True)
    if any(Path(folder).glob("*.sgm")):
        raise FileExistsError(f"{folder} holds a corpus already; give a new folder")
    files = iter(lambda: "".join(itertools.islice(markup, STORIES_PER_FILE)), "")
    for index, content in enumerate(files):
        content = '<!DOCTYPE lewis SYSTEM "lewis.dtd">\n' + content
        path = Path(folder) / f"reut2-{index:03}.sgm"
        path.write_bytes(content.encode("latin-1", "xmlcharrefreplace"))


def write_table(
    path: str | Path,
    documents: int,
    labels: int,
    words: int = 40,
    multi_label: bool = True,
    seed: int = 0,
) -> None:
    """Write a CSV of id, text and labels (joined by `|`), with `words` words a text on average."""
    source = Source(labels, words, skew=1.0, extra=0.2 if multi_label else 0, seed=seed)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "labels"])
        for number, (names, text) in enumerate(source.draw(documents)):
            writer.writerow([f"{seed}-{number}", text, "|".join(names)])


class Source:
    """A stream of distinct documents.

    Label sizes fall as rank ** -skew. A document has each of two further labels, from the family
    of its first, with probability `extra`, and no label with probability `unlabelled`.
    """

    def __init__(
        self,
        labels: int,
        words: int,
        *,
        skew: float,
        seed: int,
        extra: float = 0.15,
        unlabelled: float = 0,
    ) -> None:
        self.labels, self.words, self.extra, self.unlabelled = labels, words, extra, unlabelled
        self.families = -(-labels // FAMILY_SIZE)
        self.shares = _zipf(labels, skew)
        # A row of word ranks for each label, then each family, then unlabelled documents.
        shape = (labels + self.families + 1, TOPIC_WORDS)
        self.topics = np.random.default_rng(labels).integers(30, 3_000 + 20 * labels, shape)
        self.rng = np.random.default_rng([seed, labels, words])
        self.seen: set[int] = set()

    def draw(self, count: int, every_label: bool = False) -> Iterator[Document]:
        """Yield `count` documents. With `every_label`, the first ones cover all the labels."""
        while count > 0:
            labels, labelled = self._labels(min(count, BATCH), every_label)
            every_label = False
            texts = self._texts(labels, labelled)
            for row, has_labels, text in zip(labels.tolist(), labelled, texts, strict=True):
                if hash(text) not in self.seen:
                    self.seen.add(hash(text))
                    count -= 1
                    yield [f"topic-{label:03}" for label in sorted({*row}) if has_labels], text

    def _labels(self, count: int, every_label: bool) -> tuple[np.ndarray, np.ndarray]:
        """Three labels a document, mostly the same one, and whether they apply."""
        first = self.rng.choice(self.labels, count, p=self.shares)
        labelled = self.rng.random(count) >= self.unlabelled
        if every_label:
            first[: self.labels] = np.arange(min(count, self.labels))
            labelled[: self.labels] = True
        further = [
            np.where(self.rng.random(count) < self.extra, self._siblings(first), first)
            for _ in range(2)
        ]
        return np.column_stack([first, *further]), labelled

    def _siblings(self, labels: np.ndarray) -> np.ndarray:
        member = self.rng.choice(FAMILY_SIZE, len(labels), p=_zipf(FAMILY_SIZE, 1))
        siblings = labels % self.families + member * self.families
        return np.where(siblings < self.labels, siblings, labels)

    def _texts(self, labels: np.ndarray, labelled: np.ndarray) -> list[str]:
        rng, count = self.rng, len(labels)
        lengths = np.ceil(self.words * (0.2 + rng.gamma(1.6, 0.5, count))).astype(int)
        ends = np.cumsum(lengths)
        starts, total = ends - lengths, ends[-1]
        owner = np.repeat(np.arange(count), lengths)

        # A topical word comes from one of the document's labels, their family or a passing mention.
        own = labels[owner, rng.integers(3, size=total)]
        own = np.where(labelled[owner], own, len(self.topics) - 1)
        family = self.labels + labels[owner, 0] % self.families
        mention = self._siblings(labels[:, 0])[owner]
        topic = np.choose(rng.choice(3, total, p=[0.62, 0.28, 0.1]), [own, family, mention])
        topical = self.topics[topic, rng.choice(TOPIC_WORDS, total, p=_zipf(TOPIC_WORDS, 1.1))]
        background = np.minimum(40 * rng.pareto(0.8, total), 1e9).astype(np.int64)
        # Short texts keep closer to their subject, or they could not be classified.
        focus = rng.beta(4, 2.8 * (self.words / 40) ** 0.75, count)
        ranks = np.where(rng.random(total) < focus[owner], topical, background)

        earlier = starts[owner] + rng.integers(np.arange(total) - starts[owner] + 1)
        ranks = np.where(rng.random(total) < REPEAT_SHARE, ranks[earlier], ranks)
        forms = ranks * len(ENDINGS) + rng.choice(len(ENDINGS), total, p=ENDING_SHARES)
        function = rng.choice(len(FUNCTION_WORDS), total, p=_zipf(len(FUNCTION_WORDS), 1))
        forms = np.where(rng.random(total) < FUNCTION_SHARE, -1 - function, forms)

        distinct, position = np.unique(forms, return_inverse=True)
        words = np.array([_spell(form) for form in distinct.tolist()], dtype=object)[position]
        words[rng.random(total) < 0.06] += "."
        return [" ".join(words[start:end]) for start, end in zip(starts, ends, strict=True)]


def _zipf(size: int, exponent: float) -> np.ndarray:
    weights = np.arange(1.0, size + 1) ** -exponent
    return weights / weights.sum()


@functools.lru_cache(maxsize=200_000)
def _spell(form: int) -> str:
    """A pronounceable word for each number, longer as it gets rarer; below 0, a function word."""
    if form < 0:
        return FUNCTION_WORDS[-1 - form]
    rank, ending = divmod(form, len(ENDINGS))
    rest, coda = divmod(rank, len(CODAS))
    word = CODAS[coda]
    rest += len(SYLLABLES)
    while rest:
        rest, syllable = divmod(rest, len(SYLLABLES))
        word = SYLLABLES[(syllable + 13 * coda) % len(SYLLABLES)] + word
    word += ENDINGS[ending]
    if rank % 499 == 498:
        return word.translate(CYRILLIC)
    return word.translate(ACCENTED) if rank % 199 == 198 else word


def _sgml(number: int, part: str, labels: list[str], text: str) -> str:
    *title, body = text.split(" ", 7)
    return (
        f'<REUTERS TOPICS="YES" LEWISSPLIT="{part}" CGISPLIT="TRAINING-SET" NEWID="{number}">\n'
        f"<TOPICS>{''.join(f'<D>{label}</D>' for label in labels)}</TOPICS>\n"
        f"<TEXT>&#2;\n<TITLE>{' '.join(title).upper()}</TITLE>\n"
        f"<BODY>{body}\n&#3;</BODY></TEXT>\n</REUTERS>\n"
    )

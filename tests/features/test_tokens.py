import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textcat.features import tokenize
from textcat.features.tokens import tokenize_all


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("U.S. wheat, up 3%!", "u s wheat up 3"),
        ("don’t don't", "don t don t"),
        ("Straße STRASSE", "strasse strasse"),
        ("ﬁne ＡＢＣ co\u00adoperate a\u200bb", "fine abc cooperate a b"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("مَرْحَبًا بك", "مَرْحَبًا بك"),
        ("東京都、ok", "東 京 都 東京 京都 ok"),
        ("น้ำดี", "น้ํ า ดี น้ํา าดี"),
        ("great👍️", "great 👍"),
        ("???", ""),
    ],
)
def test_words(text, words):
    assert tokenize(text) == words.split()


@given(st.text())
def test_composed_and_decomposed_forms_match(text):
    assert tokenize(unicodedata.normalize("NFC", text)) == tokenize(
        unicodedata.normalize("NFD", text)
    )


@given(st.lists(st.sampled_from(["a", "B", "abcdefg", "abcdefgh", "1", " ", " ", "-", "\0"])))
def test_ascii_words_of_any_length_equal_a_regular_expression(parts):
    text = "".join(parts) * 3
    assert tokenize(text) == re.findall("[a-z0-9]+", text.lower())


def test_many_words_that_differ_only_late_stay_apart(monkeypatch):
    monkeypatch.setattr("textcat.features.tokens.BLOCK_CHARACTERS", 5000)
    texts = [" ".join(f"{'x' * size}{n}" for n in range(300)) for size in range(20)] * 2
    words, stream, _, _ = tokenize_all(texts)
    assert [words[number] for number in stream] == " ".join(texts).split()
    assert len(words) == 6000


@given(st.lists(st.text(st.sampled_from("ab É\n,東京—\u0301\ud800")), max_size=5))
def test_the_stream_holds_each_text_and_its_title(texts):
    words, stream, starts, bodies = tokenize_all(texts)
    for row, text in enumerate(texts):
        assert [words[n] for n in stream[starts[row] : starts[row + 1]]] == tokenize(text)
        assert bodies[row] - starts[row] == len(tokenize(text.partition("\n")[0]))

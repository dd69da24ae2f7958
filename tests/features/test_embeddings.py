import shutil

import numpy as np
import pytest
from helpers import tickets

import textcat
from textcat import Embedder, InputError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCAT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def embedder():
    try:
        return Embedder().fit([])
    except InputError as error:
        pytest.skip(f"needs the model hub: {error}")


def test_meaning_is_close_without_shared_words(embedder):
    dog, puppy, bank = embedder.transform(["a dog barks", "puppies howl", "interest rates rose"])
    assert np.linalg.norm(dog) == pytest.approx(1)
    assert dog @ puppy > dog @ bank + 0.3


def test_a_text_is_embedded_once(embedder, monkeypatch):
    first = embedder.transform(["one", "two " * 5000])
    encoded, encode = [], embedder._encoder
    monkeypatch.setattr(embedder, "_encoder", lambda text: encoded.append(text) or encode(text))
    again = embedder.transform(["three", "two " * 5000, "three"])
    assert encoded == ["three"]
    assert np.array_equal(again[1], first[1])


def test_a_folder_works_and_a_changed_one_is_refused(embedder, tmp_path):
    (tmp_path / "m/onnx").mkdir(parents=True)
    for source, name in zip(embedder._files, ("onnx/model.onnx", "tokenizer.json"), strict=True):
        shutil.copyfile(source, tmp_path / "m" / name)
    texts, labels = tickets(60)
    model = textcat.train(texts, [each[0] for each in labels], embeddings=str(tmp_path / "m"))
    model.save(tmp_path / "model")
    scores = textcat.load(tmp_path / "model").decision_function(texts)
    assert np.array_equal(scores, model.decision_function(texts))
    with (tmp_path / "m/tokenizer.json").open("a", encoding="utf-8") as file:
        file.write(" ")
    with pytest.raises(InputError, match="has changed"):
        textcat.load(tmp_path / "model")


def test_a_folder_without_the_files_is_named(tmp_path):
    with pytest.raises(InputError, match=r"onnx/model\.onnx"):
        Embedder(str(tmp_path)).fit([])

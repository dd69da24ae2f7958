"""The stemmers, by name."""

import Stemmer

STEMMERS = ("none", "nltk_porter", "lancaster", *Stemmer.algorithms())


def stem_words(words: list[str], stemmer: str) -> list[str]:
    if stemmer == "none":
        return words
    if stemmer in ("nltk_porter", "lancaster"):
        from nltk.stem import LancasterStemmer, PorterStemmer

        stem = (PorterStemmer if stemmer == "nltk_porter" else LancasterStemmer)().stem
        return [stem(word) for word in words]
    # A new one each time: they can't be shared by threads. The words are distinct, so no cache.
    return Stemmer.Stemmer(stemmer, 0).stemWords(words)

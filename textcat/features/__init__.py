"""Text to counts to weights, and embeddings."""

from textcat.features.documents import Documents, Texts
from textcat.features.embeddings import Embedder
from textcat.features.tokens import tokenize
from textcat.features.vectorizer import Vectorizer

Features = Vectorizer | Embedder

__all__ = ["Documents", "Embedder", "Features", "Texts", "Vectorizer", "tokenize"]

"""Text to counts to weights, and embeddings."""

from textcat.features.documents import Documents
from textcat.features.tokens import tokenize
from textcat.features.vectorizer import Vectorizer

__all__ = ["Documents", "Vectorizer", "tokenize"]

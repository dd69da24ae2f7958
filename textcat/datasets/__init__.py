"""Readers for Reuters-21578 and for users' own files."""

from textcat.datasets.corpus import Corpus, label_matrix

__all__ = ["Corpus", "label_matrix"]

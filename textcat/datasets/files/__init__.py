"""Users' own data: tables, JSON and folders, all through one row reader."""

from textcat.datasets.files.documents import read_corpus, stream_documents
from textcat.datasets.files.options import ReadOptions

__all__ = ["ReadOptions", "read_corpus", "stream_documents"]

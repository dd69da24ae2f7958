"""Reuters-21578 and the demo corpus. Users' own files are read by `textcat.datasets.files`."""

from textcat.datasets.aptemod import load_aptemod
from textcat.datasets.corpus import Corpus, label_matrix
from textcat.datasets.reuters import load_demo, load_reuters, load_sgml

__all__ = ["Corpus", "label_matrix", "load_aptemod", "load_demo", "load_reuters", "load_sgml"]

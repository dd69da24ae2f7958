"""Fingerprints of the data, the settings and the code that a result comes from."""

import hashlib
import json
import platform
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy
import scipy
import Stemmer

import experiments
import textcat
from textcat.datasets import Corpus

LIBRARIES = {"numpy": numpy.__version__, "scipy": scipy.__version__, "PyStemmer": Stemmer.version()}


def provenance(corpus: Corpus, settings: dict[str, Any], command: str) -> dict[str, Any]:
    # Where the data lies is no setting: the data's own hash stands for it.
    dataset = {k: v for k, v in settings["dataset"].items() if k not in ("path", "test")}
    arrays = [None if a is None else a.tolist() for a in (corpus.is_test, corpus.dates)]
    lists = [corpus.ids, corpus.labels, corpus.groups, corpus.categories, [*map(len, corpus.texts)]]
    return {
        "textcat": textcat.__version__,
        "python": platform.python_version(),
        "libraries": LIBRARIES,
        "settings": digest([json.dumps(settings | {"dataset": dataset}, sort_keys=True)]),
        "data": digest([json.dumps(arrays + lists), *corpus.texts]),
        "command": command,
    }


@cache
def code_version() -> str:
    """Changes with any source file or numerical library, which a version number would not."""
    folders = [Path(package.__file__ or "").parent for package in (textcat, experiments)]
    sources = [
        path for folder in folders for path in sorted(folder.rglob("*.py"), key=Path.as_posix)
    ]
    return digest([str(LIBRARIES), *(path.read_text(encoding="utf-8") for path in sources)])


def digest(parts: Iterable[str]) -> str:
    sha = hashlib.sha256()
    for part in parts:
        sha.update(part.encode(errors="surrogatepass"))
    return sha.hexdigest()[:16]

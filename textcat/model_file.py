"""Model files: a zip of model.json and NumPy arrays. Nothing in one is ever executed."""

import json
import zipfile
import zlib
from dataclasses import fields
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy.sparse import csr_array, issparse

from textcat.decisions import Calibration, Decisions
from textcat.decisions.stack import Stack
from textcat.errors import InputError
from textcat.estimator import Estimator
from textcat.features import Embedder, Vectorizer
from textcat.files import atomic
from textcat.learners import LEARNERS
from textcat.model import Model, Scorer

FORMAT = 1
MAX_BYTES = 16 * 2**30
#: We store members as they are. One that unpacks to this many times its size is no model.
MAX_EXPANSION = 100
#: The only classes that a file can name.
PARTS: dict[str, type[Estimator]] = {
    "vectorizer": Vectorizer,
    "embedder": Embedder,
    "stack": Stack,
    "calibration": Calibration,
    "decisions": Decisions,
    **LEARNERS,
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError)


def save(model: Model, path: Path) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        write(model, file)


def write(model: Model, file: IO[bytes]) -> None:
    names = {part: name for name, part in PARTS.items()}
    with zipfile.ZipFile(file, "w") as archive:

        def encode(value: Any) -> Any:
            if isinstance(value, Estimator):
                if type(value) not in names:
                    raise InputError(f"cannot save {type(value).__name__}: it is not in LEARNERS")
                return {
                    "$part": names[type(value)],
                    "params": value.get_params(),
                    "state": value.state(),
                }
            if issparse(value):
                return {"$sparse": [value.data, value.indices, value.indptr], "shape": value.shape}
            if isinstance(value, np.generic):
                return value.item()
            if not isinstance(value, np.ndarray):
                return sorted(value)  # A set of stop words.
            name = f"{len(archive.filelist)}.npy"
            # A bare ZipInfo has a fixed date, so equal models are equal files.
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, value, allow_pickle=False)
            return {"$array": name}

        content = {field.name: getattr(model, field.name) for field in fields(model)}
        text = json.dumps({"format": FORMAT, "model": content}, default=encode)
        archive.writestr(zipfile.ZipInfo("model.json"), text)


def load(path: str | Path) -> Model:
    """Read a model that `Model.save` or `textcat train` wrote."""
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                model = _read(archive, Path(path))
            model.classify([""])  # Parts that do not fit together fail here, not in mid-stream.
        except InputError:
            raise
        except (*_DAMAGE, AttributeError, RuntimeError, MemoryError, OSError) as error:
            raise InputError(
                f"{path} is not a textcat model, or is cut short or damaged ({error})"
            ) from None
    return model


def is_model(path: Path) -> bool:
    """Whether `path` is a model file of any format version, or what is left of one."""
    with path.open("rb") as file:
        start = file.read(64)
    # The first member of the zip is the first array.
    return start.startswith(b"PK\x03\x04") and start[30:].startswith(b"0.npy")


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(MAX_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise InputError(
            f"{path} unpacks to {unpacked:,} bytes; the limit for a model is "
            f"{MAX_BYTES // 2**30} GB, and {MAX_EXPANSION} times the file's size"
        )
    stored = json.loads(archive.read("model.json"))
    if stored["format"] != FORMAT:
        raise InputError(
            f"{path} has model format {stored['format']!r}, and this textcat reads format "
            f"{FORMAT}; if a newer textcat wrote it, upgrade"
        )
    arrays: dict[str, np.ndarray] = {}

    def decode(value: Any) -> Any:
        if isinstance(value, list) and value and isinstance(value[0], dict | list):
            return [decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        if name := value.get("$array"):
            if name not in arrays:
                with archive.open(name) as member:
                    arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
            return arrays[name]
        value = {key: decode(item) for key, item in value.items()}
        if "$sparse" in value:
            matrix = csr_array(tuple(value["$sparse"]), tuple(value["shape"]))
            matrix.check_format(full_check=True)  # SciPy's kernels trust the indices.
            return matrix
        if "$part" in value:
            part = PARTS[value["$part"]](**value["params"])
            part.check()
            vars(part).update({key: item for key, item in value["state"].items() if key[-1] == "_"})
            return part
        return value

    content = stored["model"]
    model = Model(**decode(content | {"about": {}}) | {"about": content["about"]})
    model.scorers = [Scorer(*scorer) for scorer in model.scorers]
    return model

"""Reading a run folder. Every table and figure derives from one."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from textcat.errors import InputError

FORMAT = 1
SECTIONS = ("name", "config", "provenance", "dataset", "protocol", "runs", "comparisons")
SCORE_ARRAYS = ("ids", "categories", "truth", "scores", "decisions")

#: One entry of `runs` in results.json.
Run = dict[str, Any]


@dataclass
class StoredResults:
    """A run folder: `results` is its results.json; the other files are read on demand."""

    folder: Path
    results: dict[str, Any]

    @classmethod
    def open(cls, folder: Path | str) -> Self:
        """Read `folder`, or refuse it if it is foreign, damaged or from a newer textcat."""
        path = Path(folder) / "results.json"
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no results.json")
        results = _read_json(path)
        version = results.get("format")
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{path} has format {version}, and this textcat reads format {FORMAT}; upgrade it"
            )
        if version != FORMAT or not all(key in results for key in SECTIONS):
            raise InputError(f"{path} was not written by `textcat run`")
        return cls(Path(folder), results)

    @cached_property
    def diagnostics(self) -> dict[str, Any]:
        """Error diagnostics by run name; empty for a run made with --no-figures."""
        path = self.folder / "diagnostics.json"
        return _read_json(path) if path.exists() else {}

    @cached_property
    def runs(self) -> dict[str, Run]:
        """Every run, by name."""
        return {run["name"]: run for run in self.results["runs"]}

    @cached_property
    def main_runs(self) -> list[Run]:
        """The runs that reports show in detail: all but the fixed baselines of a tuned run."""
        runs = self.results["runs"]
        return [run for run in runs if run.get("intervals")] or runs

    @cached_property
    def learners(self) -> list[list[Run]]:
        """For each learner, its main run on each variant of the features."""
        names = dict.fromkeys(run["learner"] for run in self.main_runs)
        return [[run for run in self.main_runs if run["learner"] == name] for name in names]

    @cached_property
    def categories_by_size(self) -> list[str]:
        """Category names, those with the most training documents first."""
        categories = self.main_runs[0]["categories"]
        return sorted(categories, key=lambda name: -categories[name]["train"])

    def scores(self, run_name: str) -> dict[str, np.ndarray]:
        """A run's `ids`, `categories`, `fold`, `truth`, `scores` and `decisions`."""
        return read_arrays(self.folder / "scores" / f"{run_name}.npz", SCORE_ARRAYS)


def read_arrays(path: Path, required: tuple[str, ...]) -> dict[str, np.ndarray]:
    """The arrays of an .npz file, which must include `required`. Nothing is unpickled."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = {name: np.asarray(archive[name]) for name in archive}
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not a whole .npz file of number and string arrays ({error})"
        ) from None
    if missing := [name for name in required if name not in arrays]:
        raise InputError(f"{path} lacks the arrays: {', '.join(missing)}")
    return arrays


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut short or damaged ({error}); run it again") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} was not written by `textcat run`")
    return content

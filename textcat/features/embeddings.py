"""Pretrained sentence embeddings, on ONNX Runtime."""

import hashlib
import os
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from textcat.errors import InputError
from textcat.estimator import Estimator
from textcat.features.documents import Documents, Texts
from textcat.parallel import cores, jobs, thread_map
from textcat.settings import setting

FILES = ("onnx/model.onnx", "tokenizer.json")
#: Texts embedded between two writes to the cache.
BATCH = 256


@dataclass(eq=False)
class Embedder(Estimator):
    """Texts to unit vectors: the mean of a transformer's token vectors. Nothing is learnt."""

    #: A name on huggingface.co, or a folder. Either holds onnx/model.onnx and tokenizer.json.
    model: str = setting("Xenova/all-MiniLM-L6-v2", str)
    max_tokens: int = setting(256, int, 8, 512)

    def fit(self, texts: Texts, y: object = None) -> Self:
        self.check()
        self.fingerprint_ = self._fingerprint
        return self

    def transform(self, texts: Texts) -> np.ndarray:
        if self.fingerprint_ != self._fingerprint:
            raise InputError(f"{self.model} has changed since this model was trained; train again")
        documents = Documents.of(texts)
        vectors = documents.memo.get(self.fingerprint_, lambda: self._cached(documents.collection))
        return documents.take(vectors)

    def fit_transform(self, texts: Texts, y: object = None) -> np.ndarray:
        return self.fit(texts).transform(texts)

    def __getstate__(self) -> dict[str, Any]:
        return self.get_params() | self.state()

    def _cached(self, texts: list[str]) -> np.ndarray:
        """Vectors are kept on disk by a hash of the text, in one file for each model."""
        import sqlite3

        from platformdirs import user_cache_path
        from tqdm import tqdm

        folder = Path(os.environ.get("TEXTCAT_CACHE") or user_cache_path("textcat")) / "embeddings"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        keys = [hashlib.sha256(text.encode(errors="replace")).digest() for text in texts]
        with closing(sqlite3.connect(folder / f"{self.fingerprint_}.sqlite", timeout=600)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            lookup = "SELECT text, vector FROM vectors WHERE text = ?"
            found = dict(row for key in keys for row in cache.execute(lookup, (key,)))
            distinct = dict(zip(keys, texts, strict=True))
            missing = [(key, text) for key, text in distinct.items() if key not in found]
            # Other threads are waiting for these vectors, so their cores are free.
            with jobs(cores().total), tqdm(desc="embedding", total=len(missing), delay=2) as bar:
                for start in range(0, len(missing), BATCH):
                    batch = dict(missing[start : start + BATCH])
                    new = dict(zip(batch, thread_map(self._encoder, batch.values()), strict=True))
                    with cache:
                        cache.executemany(
                            "INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items()
                        )
                    found |= new
                    bar.update(len(new))
        return np.array([np.frombuffer(found[key], "<f4") for key in keys])

    @cached_property
    def _encoder(self) -> Any:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer, Truncation

        options = SessionOptions()
        options.intra_op_num_threads = 1
        try:
            network = InferenceSession(self._files[0], options, ["CPUExecutionProvider"])
            settings = Tokenizer.from_file(self._files[1])
            settings.padding, settings.truncation = None, Truncation(self.max_tokens)
            tokenizer = settings.compile()
        except Exception as error:  # Neither library has a narrower base class.
            raise InputError(f"cannot load the embedding model {self.model}: {error}") from None

        # One text at a time: no padding is computed, and no text changes another's rounding.
        def encode(text: str) -> bytes:
            start = text[: 50 * self.max_tokens].encode(errors="replace").decode()
            ids = np.array([tokenizer.encode(start).ids], np.int64)
            given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            inputs = {each.name: given[each.name] for each in network.get_inputs()}
            mean = network.run(None, inputs)[0][0].mean(0)
            return (mean / np.linalg.norm(mean)).astype("<f4").tobytes()

        return encode

    @cached_property
    def _files(self) -> list[Path]:
        try:
            import onnxruntime  # noqa: F401
            from huggingface_hub import hf_hub_download
        except ImportError:
            raise InputError('embeddings need an extra: pip install ".[embeddings]"') from None
        try:
            if Path(self.model).is_dir():
                return [(Path(self.model) / name).resolve(strict=True) for name in FILES]
            return [Path(hf_hub_download(self.model, name)) for name in FILES]
        except Exception as error:  # Network errors come from the hub's own HTTP library.
            raise InputError(
                f"cannot get the embedding model {self.model!r} ({type(error).__name__}); give a "
                f"name on huggingface.co, or a folder, that holds {' and '.join(FILES)}"
            ) from None

    @cached_property
    def _fingerprint(self) -> str:
        """Names the model by its contents, which a name on the hub does not."""
        digest = hashlib.sha256(str(self.max_tokens).encode())
        for path in self._files:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:32]

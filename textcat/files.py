"""Writing a file so that it is either whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which replaces `path` only if the block succeeds."""
    target = path.resolve()  # A link stays a link.
    scratch = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        # A private file stays private.
        scratch.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
        yield scratch
        scratch.replace(target)
    except OSError as error:
        if error.filename in (None, str(scratch)):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        scratch.unlink(missing_ok=True)

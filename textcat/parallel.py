"""Spreading work over the cores. Results never depend on how many there are."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

ONE_BLAS_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
#: A worker process with nothing to do for this long gives its memory back.
IDLE_SECONDS = 10
_ONE_POOL = Lock()


class Cores(NamedTuple):
    total: int
    #: This thread's share, so that nested loops do not multiply the threads.
    share: int


_USABLE = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_cores = ContextVar("cores", default=Cores(_USABLE, _USABLE))  # noqa: B039 (immutable)


def cores() -> Cores:
    return _cores.get()


@contextmanager
def jobs(count: int | None = None) -> Iterator[None]:
    """Use `count` cores inside the block (default: as before it, which is all of them).

    BLAS gets one thread: ours already fill the cores, and its rounding varies with its threads.
    """
    from threadpoolctl import threadpool_limits

    token = _cores.set(Cores(count, count) if count else cores())
    try:
        with threadpool_limits(1):
            yield
    finally:
        _cores.reset(token)


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on threads, for NumPy and SciPy work, which releases the interpreter lock."""
    items = list(items)
    total, share = cores()
    threads = min(share, len(items))
    if threads <= 1:
        yield from map(work, items)
        return
    inner = Cores(total, share // threads)
    pool = ThreadPoolExecutor(threads, initializer=_cores.set, initargs=(inner,))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def process_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map` on one pool of processes that all threads share."""
    with _ONE_POOL:
        pool = _pool(cores().total)
    try:
        return list(pool.map(work, items))
    except BrokenExecutor:
        _pool.cache_clear()
        raise MemoryError("a worker process was killed") from None


@lru_cache(1)
def _pool(size: int) -> Any:
    # joblib's own copy of loky: a second copy would break scikit-learn's `n_jobs` in this process.
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(size, timeout=IDLE_SECONDS, env=ONE_BLAS_THREAD)


def dealt(
    work: Callable[[int, Item], Result], items: list[Item], mapper: Callable[..., Any], hands: int
) -> list[Result]:
    """`work(index, item)` for every item, dealt like cards into a few `hands` for `mapper`."""
    hands, numbered = min(hands, len(items)), list(enumerate(items))
    if hands <= 1:
        return _play(work, numbered)
    results: list[Any] = [None] * len(items)
    played = mapper(partial(_play, work), [numbered[first::hands] for first in range(hands)])
    for first, hand in enumerate(played):
        results[first::hands] = hand
    return results


def _play(work: Callable[[int, Item], Result], hand: list[tuple[int, Item]]) -> list[Result]:
    return [work(index, item) for index, item in hand]

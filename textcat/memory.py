"""Refusing a job that cannot fit, before it starts."""

from textcat.errors import InputError

GB = 2**30


def require(size: float, purpose: str, advice: str) -> None:
    """Raise unless `size` bytes are free."""
    if size < GB / 2:
        return
    from psutil import virtual_memory

    free = virtual_memory().available
    if size > free:
        raise InputError(
            f"{purpose} needs about {size / GB:,.1f} GB of memory and {free / GB:,.1f} GB is free; "
            + advice
        )

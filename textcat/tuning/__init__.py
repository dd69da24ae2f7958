"""Per-category parameter search."""

from textcat.tuning.grid import Grid, Interval
from textcat.tuning.search import Choice, Tuning, search

__all__ = ["Choice", "Grid", "Interval", "Tuning", "search"]

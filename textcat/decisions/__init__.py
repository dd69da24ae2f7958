"""From held-out scores to thresholds and probabilities."""

from textcat.decisions.calibration import Calibration
from textcat.decisions.thresholds import Decisions

__all__ = ["Calibration", "Decisions"]

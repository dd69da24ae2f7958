"""Measures that see only truth, scores and decisions, as documents × categories arrays."""

from textcat.evaluation.counts import Counts, confusion_counts, means, relative_error_reduction
from textcat.evaluation.measures import (
    average_precision,
    bep,
    eleven_point,
    f_beta,
    global_bep,
    interpolated_bep,
    mf1,
    precision,
    precision_at_k,
    precision_recall_curve,
    recall,
)
from textcat.evaluation.single_label import (
    accuracy,
    class_counts,
    confusion_matrix,
    error_rate,
    majority_baseline,
)
from textcat.evaluation.summary import evaluate
from textcat.evaluation.targets import tuning_measure

__all__ = [
    "Counts",
    "accuracy",
    "average_precision",
    "bep",
    "class_counts",
    "confusion_counts",
    "confusion_matrix",
    "eleven_point",
    "error_rate",
    "evaluate",
    "f_beta",
    "global_bep",
    "interpolated_bep",
    "majority_baseline",
    "means",
    "mf1",
    "precision",
    "precision_at_k",
    "precision_recall_curve",
    "recall",
    "relative_error_reduction",
    "tuning_measure",
]

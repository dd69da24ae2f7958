"""One model's figures on one labelled set, for `train` and `evaluate`."""

from typing import Any

from experiments.reports.escape import shortened
from experiments.reports.layout import wrapped
from experiments.reports.table import Table, percent

LABELS_SHOWN = 20
_MEASURES = ("precision", "recall", "f1", "bep")


def describe(figures: dict[str, Any], lead_in: str) -> str:
    categories = sorted(figures["categories"].items(), key=lambda entry: -entry[1]["support"])
    rows = [
        [shortened(name, 40), f"{each['support']:,}", *(percent(each[key]) for key in _MEASURES)]
        for name, each in categories[:LABELS_SHOWN]
    ] + [
        [f"({average} average)", "", *(percent(figures[average][key]) for key in _MEASURES)]
        for average in ("micro", "macro")
    ]
    notes = []
    if len(categories) > LABELS_SHOWN:
        notes.append(f"The averages include {len(categories) - LABELS_SHOWN:,} smaller labels.")
    if untested := figures["undefined"]["recall"]:
        notes.append(f"Labels with no document here count as 0 in macro P, R and F1: {untested:,}.")
    columns = [("", ["documents", "P", "R", "F1", "BEP"])]
    title = f"{lead_in} {figures['documents']:,} documents (%)"
    lines = [Table("assessment", title, ["label"], columns, rows, notes).text()]
    if "single_label" in figures:
        lines.append(f"Accuracy {percent(figures['single_label']['accuracy'])}")
    if interval := figures["intervals"].get("micro_f1"):
        low, high = map(percent, interval)
        lines.append(f"Micro F1 {percent(figures['micro']['f1'])}, 95% interval {low} to {high}")
    if unseen := figures["unseen_labels"]:
        listed = ", ".join(
            f"{shortened(name, 40)} ({count})" for name, count in [*unseen.items()][:20]
        )
        lines.append(
            wrapped(f"Labels that the model does not know, {len(unseen)} in all: {listed}")
        )
    return "\n".join(lines)

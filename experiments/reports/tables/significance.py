"""Tables of bootstrap intervals and paired tests, for run folders and `textcat compare`."""

from typing import Any

from experiments.reports.prose import HEADLINE, SIGNIFICANCE_LEVEL, headline, interval
from experiments.reports.table import Marked, Table, percent

_STARS = {SIGNIFICANCE_LEVEL: "*", 0.01: "**"}
_STARS_NOTE = "; ".join(f"{stars} p < {level}" for level, stars in _STARS.items())


def intervals(systems: dict[str, dict[str, Any]]) -> list[Table]:
    """`systems` have `micro`, `macro` and `intervals`, as stored runs do."""
    if not systems:
        return []
    keys = [key for key in HEADLINE if all(key in each["intervals"] for each in systems.values())]
    rows = [
        [name]
        + [Marked(percent(headline(each, key)), interval(each["intervals"][key])) for key in keys]
        for name, each in systems.items()
    ]
    title = "Headline figures with 95% bootstrap intervals (%)"
    return [Table("intervals", title, ["System"], [("", [HEADLINE[key] for key in keys])], rows)]


def paired_tests(comparisons: list[dict[str, Any]], titles: dict[str, str]) -> list[Table]:
    """The tests over documents, then those over categories. `titles` name the systems."""
    by_document, by_category = [], []
    for comparison in comparisons:
        pair = f"{titles[comparison['b']]} against {titles[comparison['a']]}"
        by_document += [
            [pair, label, *_paired_test(comparison["measures"][key])]
            for key, label in HEADLINE.items()
            if key in comparison["measures"]
        ]
        if tests := comparison.get("categories"):
            counts = [str(tests[key]) for key in ("wins", "ties", "losses")]
            by_category.append([pair, *counts, _p(tests["sign_p_holm"]), _p(tests["t_p_holm"])])
    note = f"Each p is two-sided and Holm-corrected: {_STARS_NOTE}."
    tables = [
        Table(
            "significance",
            "Paired tests over documents (%)",
            ["B against A", "Measure"],
            [("", ["A", "B", "B - A [95%]", "error reduction", "p"])],
            by_document,
            [note, "Error reduction is the share of A's distance from 100% that B removes."],
        ),
        Table(
            "wins",
            "Paired tests over categories, on F1",
            ["B against A"],
            [("", ["B wins", "ties", "B loses", "sign test p", "t test p"])],
            by_category,
            [note],
        ),
    ]
    return [table for table in tables if table.rows]


def _paired_test(test: dict[str, Any]) -> list[str | Marked]:
    return [
        percent(test["a"]),
        percent(test["b"]),
        Marked(percent(test["difference"], "+.1f"), interval(test["interval"], "+.1f")),
        percent(test["error_reduction"], "+.1f"),
        _p(test["p_holm"]),
    ]


def _p(p: float | None) -> str | Marked:
    if p is None:
        return ""
    stars = max((stars for level, stars in _STARS.items() if p < level), default="")
    return Marked(f"{p:.3f}" if p >= 0.001 else f"{p:.0e}", stars)

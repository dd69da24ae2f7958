"""A run from start to end: load, split, perform what is not yet done, report, publish."""

import json
import logging
from itertools import count
from pathlib import Path
from typing import Any

from experiments.columns import remembered
from experiments.config import Config
from experiments.folder import RunFolder
from experiments.protocol import Experiment, prepare
from experiments.provenance import code_version, digest, provenance
from experiments.reports.tables import write_tables
from experiments.results import Collector
from experiments.stored import FORMAT, StoredResults
from experiments.tasks import Piece, Task
from experiments.workers import Workers, open_workers
from textcat import parallel

log = logging.getLogger("textcat")


def run(
    config: Config,
    out: Path | None = None,
    *,
    figures: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    command: str = "",
) -> StoredResults:
    with parallel.jobs(jobs), open_workers(config, scheduler) as workers:
        corpus = config.load_corpus()
        experiment = prepare(corpus, config.settings)
        log.info("%(name)s: %(train)d training and %(test)d test documents", experiment.dataset)
        origin = provenance(corpus, config.settings, command)
        owner = digest([origin["settings"], origin["data"]])
        path = out or Path("results") / f"{config.name}-{owner[:8]}"
        folder = RunFolder(path, owner, code_version(), figures)
        with folder.claimed():
            _perform_unfinished(config, experiment, folder, workers, figures)
            experiment.examples.documents.memo.clear()
            collector = Collector(experiment, folder, config.settings["seed"])
            results = {
                "format": FORMAT,
                "name": config.name,
                "config": config.settings,
                "provenance": origin,
                "dataset": experiment.dataset,
                "protocol": experiment.protocol,
                **collector.collect(config.groups),
            }
            _write_json(folder.staging / "results.json", results)
            staged = StoredResults(folder.staging, results)
            write_tables(staged, folder.staging)
            if figures:
                diagnostics = dict(sorted(collector.diagnostics.items()))
                _write_json(folder.staging / "diagnostics.json", diagnostics)
                _draw(staged)
            folder.publish()
    return StoredResults(path, results)


def _perform_unfinished(
    config: Config, experiment: Experiment, folder: RunFolder, workers: Workers, figures: bool
) -> None:
    settings = config.settings
    wanted = settings["seed"], figures, settings["learning_curve"], settings["save_models"]
    columns = {} if "name" in settings["dataset"] else remembered(settings["dataset"])
    every = [
        Task(group, fold, split, *wanted, columns)
        for fold, split in enumerate(experiment.splits)
        for group in config.groups
    ]
    tasks = [task for task in every if not all(folder.has(r.name, task.fold) for r in task.group)]
    if len(tasks) < len(every):
        log.info("resuming: %d of %d tasks are already done", len(every) - len(tasks), len(every))
    done, total = count(1), sum(len(task.group) for task in tasks)

    def keep(piece: Piece) -> None:
        folder.keep(piece)
        fold = f", fold {piece.fold + 1}" if len(experiment.splits) > 1 else ""
        log.info("[%d/%d] %s%s", next(done), total, piece.run, fold)

    workers(experiment.examples, tasks, keep)


def _draw(stored: StoredResults) -> None:
    from experiments.reports.figures import write_figures
    from experiments.reports.html import write_report

    log.info("drawing figures and the report")
    write_figures(stored, stored.folder)
    write_report(stored, stored.folder)


def _write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, allow_nan=False), encoding="utf-8")

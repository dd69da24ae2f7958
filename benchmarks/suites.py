"""What the benchmark commands share: choosing suites, and running configs."""

import argparse
import compileall
import json
import sys

from benchmarks.timing import ROOT, process
from textcat.datasets.locate import find_reuters


def chosen_suites(usage, header, *suites):
    """Yield the suites that the command line names, each after printing its table's header."""
    by_name = {suite.__name__: suite for suite in suites}
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"default: {' '.join(by_name)}")
    names = parser.parse_args().suites or list(by_name)
    if unknown := [name for name in names if name not in by_name]:
        parser.error(f"no suite {unknown[0]}; choose from {', '.join(by_name)}")
    # pip compiled the peers' libraries; a checkout needs the same.
    for package in ("textcat", "experiments"):
        compileall.compile_dir(ROOT / package, quiet=1)
    for name in names:
        print(f"\n### {name}\n\n{header}", flush=True)
        yield by_name[name]


def run_config(config, *options):
    return process(sys.executable, "-m", "experiments.run", config, *options)


def reuters_setting():
    """Commands run in an empty folder, so they need the corpus's full path."""
    return f"dataset.path={json.dumps(str(find_reuters().resolve()))}"

"""What a run has measured, and the statistics that the tables give."""

import dataclasses
import json
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from suite.lineup import FLOAT32, PEERS, RUNNEL

Metric = Literal["steady_ms", "first_ms", "peak_mb"]


@dataclass(frozen=True)
class Figures:
    steady_ms: float
    first_ms: float  # From loading the library to the first result.
    peak_mb: float  # The resident memory that the engine adds, at its highest.
    error: float


@dataclass(frozen=True)
class Trial:
    """The outcome of one process: its figures, or why it has none."""

    workload: str
    engine: str
    precision: str
    configuration: str
    outcome: Figures | str


def save(trials: list[Trial], path: Path) -> None:
    path.write_text(json.dumps([dataclasses.asdict(trial) for trial in trials], indent=1) + "\n")


def load(path: Path) -> list[Trial]:
    return [
        Trial(**saved | {"outcome": Figures(**outcome) if isinstance(outcome := saved["outcome"], dict) else outcome})
        for saved in json.loads(path.read_bytes())
    ]


class Results:
    """An engine's figure is the median over the rounds, in whichever of its configurations does best on that figure.

    A configuration that fails in any round has no figures.
    """

    def __init__(self, trials: list[Trial]) -> None:
        self.workloads = list(dict.fromkeys(trial.workload for trial in trials))
        self.failures = list(dict.fromkeys(trial for trial in trials if isinstance(trial.outcome, str)))
        rounds = defaultdict(list)
        for trial in trials:
            rounds[trial.workload, trial.engine, trial.precision, trial.configuration].append(trial.outcome)
        self._configurations: dict[tuple[str, ...], list[list[Figures]]] = defaultdict(list)
        for key, outcomes in rounds.items():
            figures = [outcome for outcome in outcomes if isinstance(outcome, Figures)]
            if len(figures) == len(outcomes):
                self._configurations[key[:-1]].append(figures)

    def figure(
        self, workload: str, engine: str, metric: Metric = "steady_ms", precision: str = FLOAT32
    ) -> float | None:
        configurations = self._configurations[workload, engine, precision]
        medians: list[float] = [statistics.median(getattr(it, metric) for it in rounds) for rounds in configurations]
        return min(medians, default=None)

    def error(self, workload: str, engine: str, precision: str) -> float | None:
        configurations = self._configurations[workload, engine, precision]
        return max((figures.error for rounds in configurations for figures in rounds), default=None)

    def best(
        self, workload: str, among: Iterable[str] = PEERS, metric: Metric = "steady_ms", precision: str = FLOAT32
    ) -> str | None:
        figures = {engine: self.figure(workload, engine, metric, precision) for engine in among}
        known = {engine: figure for engine, figure in figures.items() if figure is not None}
        return min(known, key=known.__getitem__, default=None)

    def speedup(
        self, workload: str, among: Iterable[str] = PEERS, metric: Metric = "steady_ms", precision: str = FLOAT32
    ) -> float | None:
        """The figure of the best of `among` over Runnel's, which is above 1 where Runnel is ahead."""
        rival, ours = self.best(workload, among, metric, precision), self.figure(workload, RUNNEL, metric, precision)
        theirs = self.figure(workload, rival, metric, precision) if rival else None
        return theirs / ours if theirs and ours else None

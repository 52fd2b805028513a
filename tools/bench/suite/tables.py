"""The tables of docs/performance.md, in Markdown."""

import math
import statistics
from collections.abc import Callable, Sequence

from suite.lineup import BASELINE, BFLOAT16, CTRANSLATE2, FLOAT32, INT8, JAX, LIBTENSORFLOW, PEERS, RUNNEL
from suite.results import Metric, Results
from suite.workloads import CLASSIC_GROUPS, GROUPS, TRANSFORMER_GROUPS, WORKLOADS

# Gives the cell of the row with this name, or None if the run has nothing for it.
Column = Callable[[str], str | None]


def number(value: float, digits: int = 3) -> str:
    """Rounds to `digits` significant digits, but keeps every digit before the point, and never uses an exponent."""
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def table(title: str, heading: str, names: Sequence[str], columns: dict[str, Column]) -> str:
    """Has a row for each name. Rows and columns with nothing in them are left out, and an empty table is ""."""
    names = [name for name in names if any(column(name) for column in columns.values())]
    columns = {header: column for header, column in columns.items() if any(map(column, names))}
    rows = [[heading, *columns], ["---"] * (1 + len(columns))]
    rows += [[name, *(column(name) or "-" for column in columns.values())] for name in names]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) if names else ""


class _Columns:
    def __init__(self, results: Results) -> None:
        self._results = results

    def workloads(self, *groups: str) -> list[str]:
        return [name for name in self._results.workloads if WORKLOADS[name].group in groups]

    def figure(self, engine: str, metric: Metric = "steady_ms") -> Column:
        def cell(name: str) -> str | None:
            value = self._results.figure(name, engine, metric)
            return None if value is None else number(value, 3 if metric == "steady_ms" else 1)

        return cell

    def best_time(self, name: str) -> str | None:
        peer = self._results.best(name)
        return self.figure(peer)(name) if peer else None

    def time_and_error(self, engine: str, precision: str) -> Column:
        def cell(name: str) -> str | None:
            time = self._results.figure(name, engine, precision=precision)
            error = self._results.error(name, engine, precision)
            return None if time is None or error is None else f"{number(time)} ({number(100 * error, 2)}%)"

        return cell

    def speedup(self, among: Sequence[str], metric: Metric = "steady_ms", precision: str = FLOAT32) -> Column:
        def cell(name: str) -> str | None:
            ratio = self._results.speedup(name, among, metric, precision)
            return None if ratio is None else f"{ratio:.2f}"

        return cell

    def mean_speedup(self, among: Sequence[str], metric: Metric = "steady_ms", precision: str = FLOAT32) -> Column:
        """The geometric mean for a group, which says so if it covers only some of the group's workloads."""

        def cell(group: str) -> str | None:
            members = [name for name, workload in WORKLOADS.items() if workload.group == group]
            ratios = [ratio for name in members if (ratio := self._results.speedup(name, among, metric, precision))]
            coverage = "" if len(ratios) == len(members) else f" ({len(ratios)} of {len(members)})"
            return f"{statistics.geometric_mean(ratios):.2f}{coverage}" if ratios else None

        return cell


def report(results: Results) -> str:
    c = _Columns(results)
    classic, transformers = c.workloads(*CLASSIC_GROUPS), c.workloads(*TRANSFORMER_GROUPS)
    times = {engine: c.figure(engine) for engine in (RUNNEL, BASELINE, *PEERS)}
    summary = {
        "than the best float32 peer of each workload": c.mean_speedup(PEERS),
        "than libtensorflow, to the first result": c.mean_speedup([LIBTENSORFLOW], "first_ms"),
        "than the best peer, both in bfloat16": c.mean_speedup(PEERS, precision=BFLOAT16),
        "than the best peer, both in int8": c.mean_speedup(PEERS, precision=INT8),
        "than the baseline": c.mean_speedup([BASELINE]),
    }
    steady = {
        RUNNEL: times[RUNNEL],
        "best peer": results.best,
        "its time": c.best_time,
        "its time / Runnel's": c.speedup(PEERS),
    }
    transformer_memory = {f"{engine}, MB": c.figure(engine, "peak_mb") for engine in (RUNNEL, CTRANSLATE2)}
    reduced = {
        f"{engine}, {precision}": c.time_and_error(engine, precision)
        for precision in (BFLOAT16, INT8)
        for engine in times
    }
    starting = {f"{engine}, ms": c.figure(engine, "first_ms") for engine in (RUNNEL, LIBTENSORFLOW)}
    starting |= {f"{engine}, MB": c.figure(engine, "peak_mb") for engine in (RUNNEL, LIBTENSORFLOW)}
    jax = {RUNNEL: times[RUNNEL], JAX: times[JAX], "JAX / Runnel": c.speedup([JAX])}
    jax |= {f"{engine}'s first result": c.figure(engine, "first_ms") for engine in (RUNNEL, JAX)}
    baseline = {
        "a steady call": c.speedup([BASELINE]),
        "the first result": c.speedup([BASELINE], "first_ms"),
        "memory": c.speedup([BASELINE], "peak_mb"),
        "a call in bfloat16": c.speedup([BASELINE], precision=BFLOAT16),
        "a call in int8": c.speedup([BASELINE], precision=INT8),
    }
    failures = "".join(
        f"- {it.workload} on {it.engine} ({it.precision}, {it.configuration}): {it.outcome}\n"
        for it in results.failures
    )
    sections = [
        table("How many times faster Runnel is", "group", GROUPS, summary),
        table("A steady call, ms", "workload", classic, steady),
        table("Every engine, ms", "workload", classic, times),
        table("Transformers, ms", "workload", transformers, times | transformer_memory),
        table("Reduced precision, ms and error", "workload", transformers, reduced),
        table("Starting, and memory", "workload", classic, starting),
        table("JAX exports, ms", "workload", c.workloads("jax"), jax),
        table("The baseline's figure over Runnel's", "workload", results.workloads, baseline),
        failures and f"## Failures\n\n{failures}",
    ]
    return "\n".join(filter(None, sections))

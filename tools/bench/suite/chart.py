"""Draws the chart of docs/performance.md, from a run's trials.json."""

import argparse
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from suite import lineup, results
from suite.workloads import CLASSIC_GROUPS, WORKLOADS

# Each peer's colour and marker.
STYLES = {
    lineup.LIBTENSORFLOW: ("#d55e00", "o"),
    lineup.XLA: ("#0072b2", "s"),
    lineup.TFLITE: ("#009e73", "^"),
    lineup.ONNX_RUNTIME: ("#cc79a7", "D"),
    lineup.OPENVINO: ("#e69f00", "v"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path)
    parser.add_argument("chart", type=Path)
    options = parser.parse_args()
    measured = results.Results(results.load(options.trials))
    names = [name for name in measured.workloads if WORKLOADS[name].group in CLASSIC_GROUPS]

    # Text stays text, and the same figures give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "runnel"})
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    for peer, (colour, marker) in STYLES.items():
        ratios = {place: ratio for place, name in enumerate(names) if (ratio := measured.speedup(name, [peer]))}
        axes.scatter(list(ratios.values()), list(ratios), color=colour, marker=marker, label=peer, zorder=2)
    for place in range(1, len(names)):
        if WORKLOADS[names[place]].group != WORKLOADS[names[place - 1]].group:
            axes.axhline(place - 0.5, color="grey", linewidth=0.6)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="The peer's time over Runnel's: right of 1, Runnel is faster")
    axes.set_xticks([0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000])
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.grid(color="#e8e8e8")
    axes.legend(loc="lower right")
    figure.savefig(options.chart, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

"""Draws the chart of docs/performance.md, from the file that the benchmark's `compare --json` writes."""

import argparse
import json
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

# Each peer's engines in the benchmark, its colour and its marker.
PEERS = {
    "libtensorflow": (("tf", "tf-onednn"), "#d55e00", "o"),
    "XLA": (("tf-xla",), "#0072b2", "s"),
    "TFLite": (("tflite",), "#009e73", "^"),
    "ONNX Runtime": (("onnxruntime",), "#cc79a7", "D"),
}
GROUPS = ("loops", "small", "large")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path)
    parser.add_argument("chart", type=Path)
    options = parser.parse_args()
    rows = json.loads(options.figures.read_bytes())
    names = sorted(rows, key=lambda name: GROUPS.index(rows[name]["group"]))

    # Text stays text, and the same figures give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "runnel"})
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    for peer, (engines, colour, marker) in PEERS.items():
        ratios = {}
        for place, name in enumerate(names):
            if times := [rows[name][engine]["steady_ms"] for engine in engines if "steady_ms" in rows[name][engine]]:
                ratios[place] = min(times) / rows[name]["runnel"]["steady_ms"]
        axes.scatter(list(ratios.values()), list(ratios), color=colour, marker=marker, label=peer, zorder=2)
    for place in range(1, len(names)):
        if rows[names[place]]["group"] != rows[names[place - 1]]["group"]:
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

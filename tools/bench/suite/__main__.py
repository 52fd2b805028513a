"""Times Runnel beside its peers, checks every answer, and prints the tables of docs/performance.md."""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from suite import cache, lineup, processes, results, tables
from suite.folder import Form
from suite.measure import Request
from suite.results import Figures, Results, Trial
from suite.workloads import GROUPS, WORKLOADS, Workload

# A peer has its code by its first result, whereas Runnel compiles in the background.
PEER_WARM_UP_SECONDS = 0.3
# What a trial may take beyond its warm-up and its timed calls.
SPARE_SECONDS = 600


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).resolve()


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def _parse() -> argparse.Namespace:
    peers = {peer.lower().replace(" ", ""): peer for peer in lineup.PEERS}
    parser = argparse.ArgumentParser("tools/bench/run", description=__doc__)
    parser.epilog = f"Groups: {', '.join(GROUPS)}. Workloads: {', '.join(WORKLOADS)}. Peers: {', '.join(peers)}."
    add = parser.add_argument
    add("--only", nargs="+", choices=[*GROUPS, *WORKLOADS], default=GROUPS, metavar="NAME", help="groups or workloads")
    add("--peers", nargs="*", choices=peers, default=peers, metavar="PEER", help="with no name, Runnel runs alone")
    add("--precisions", nargs="+", choices=lineup.PRECISIONS, default=lineup.PRECISIONS, help="by default, all")
    add("--library", type=_file, help="Runnel's libtensorflow.so.2; by default, this checkout is built")
    add("--baseline", type=_file, help="another build's libtensorflow.so.2, to compare with")
    add("--rounds", type=_positive, default=3, help="processes for each figure (default: %(default)s)")
    add("--seconds", type=float, default=1, help="of timed calls in each process (default: %(default)s)")
    add("--warm-up", type=float, default=3, help="seconds of calls before Runnel is timed (default: %(default)s)")
    add("--chart", type=Path, metavar="FILE", help="draw the chart, such as docs/performance.svg")
    add("--trials", type=_file, metavar="FILE", help="measure nothing, and report on the trials.json of an earlier run")
    options = parser.parse_args()
    options.peers = [peers[name] for name in options.peers]
    return options


def _build_runnel() -> Path:
    root = processes.TOOLS.parents[1]
    subprocess.run(["tools/bazel", "build", "--show_result=0", "//api/c:libtensorflow"], cwd=root, check=True)
    return root / "bazel-bin/api/c/libtensorflow.so.2"


def _attempt(request: Request, log: Path) -> Figures | str:
    entrant = request.entrant
    for form in (Form.SAVED_MODEL, entrant.form):
        if not request.folder.has(form):
            return f"{form} could not be made"
    with tempfile.NamedTemporaryFile() as file:
        exchange, timeout = Path(file.name), request.warm_up + request.seconds + SPARE_SECONDS
        exchange.write_bytes(pickle.dumps(request))
        failure = processes.run(
            entrant.environment, "suite.measure", exchange, log=log, variables=entrant.variables, timeout=timeout
        )
        outcome: Figures | str = failure or pickle.loads(exchange.read_bytes())
    return outcome


def _trials(
    workload: Workload, libraries: dict[str, Path], options: argparse.Namespace, models: Path, log: Path
) -> Iterator[Trial]:
    peers = [peer for peer in lineup.peers(workload, len(os.sched_getaffinity(0))) if peer.engine in options.peers]
    entrants = [it for it in lineup.builds(workload, libraries) + peers if it.precision in options.precisions]
    if not entrants:
        return
    folder = cache.prepare(models, workload, entrants, log)
    for index in range(options.rounds):
        print(f"{workload.name}: round {index + 1} of {options.rounds}", file=sys.stderr)
        # Every other round runs backwards, so that a drift in the machine's speed favours no engine.
        for entrant in reversed(entrants) if index % 2 else entrants:
            warm_up = options.warm_up if entrant.library else PEER_WARM_UP_SECONDS
            outcome = _attempt(Request(workload, folder, entrant, warm_up, options.seconds), log)
            yield Trial(workload.name, entrant.engine, entrant.precision, entrant.configuration, outcome)


def _measure(options: argparse.Namespace, home: Path, saved: Path) -> None:
    libraries = {lineup.RUNNEL: options.library or _build_runnel()}
    if options.baseline:
        libraries[lineup.BASELINE] = options.baseline
    log = saved.with_name("log")
    print(f"This run's trials.json and log are in {saved.parent}.", file=sys.stderr)
    trials: list[Trial] = []
    for workload in WORKLOADS.values():
        if workload.name in options.only or workload.group in options.only:
            trials += _trials(workload, libraries, options, home / "models", log)
            results.save(trials, saved)


def main() -> int:
    options, home = _parse(), Path(os.environ["RUNNEL_CACHE"], "bench")
    saved = options.trials
    if not saved:
        saved = home / "runs" / time.strftime("%Y%m%d-%H%M%S") / "trials.json"
        saved.parent.mkdir(parents=True)
        _measure(options, home, saved)
    measured = Results(results.load(saved))
    print(tables.report(measured), end="", flush=True)
    if options.chart:
        command = [processes.python("tensorflow"), "-m", "suite.chart", saved, options.chart]
        subprocess.run(command, check=True)
    # Some peers cannot run some workloads, but a build of Runnel must run them all.
    return int(any(trial.engine not in lineup.PEERS for trial in measured.failures))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)  # The command has said why it failed.
    except OSError as error:
        sys.exit(f"runnel: {error}")

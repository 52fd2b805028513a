"""Runs a module of the benchmark in one of its environments."""

import functools
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1]
VARIABLES = {
    # NumPy's own threads would spin beside the engine's.
    "OPENBLAS_NUM_THREADS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


@functools.cache
def python(environment: str | None) -> str:
    """The environment's interpreter, which is installed on first use. None stands for this process's."""
    if environment is None:
        return sys.executable
    return subprocess.check_output([TOOLS / "environment", environment], text=True).strip()


def run(
    environment: str | None,
    module: str,
    *arguments: str | Path,
    log: Path,
    variables: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> str | None:
    """Adds the module's output to `log`. Returns why it failed, if it did."""
    command = [python(environment), "-m", module, *arguments]
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **VARIABLES, **(variables or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        return f"it took more than {timeout} seconds"
    with log.open("a") as file:
        print("==", *command, file=file)
        file.write(done.stdout)
    if done.returncode < 0:
        return f"it crashed: {signal.strsignal(-done.returncode)}"
    last_line = done.stdout.strip().rpartition("\n")[2]
    return (last_line[:200] or f"it exited with {done.returncode}") if done.returncode else None

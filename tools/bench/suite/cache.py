"""Exports and converts a workload on first use, and again whenever its definition changes."""

import hashlib
import shutil
import sys
from pathlib import Path

from suite import processes
from suite.folder import Folder, Form
from suite.lineup import Entrant
from suite.workloads import WORKLOADS, Workload


def _fingerprint(workload: Workload) -> str:
    others = {other.module for other in WORKLOADS.values()} - {workload.module}
    sources = [path for path in processes.TOOLS.glob("suite/models/*.py") if path.stem not in others]
    digest = hashlib.sha256(repr(workload).encode())
    for path in sorted([*sources, *processes.TOOLS.glob("environments/*/*.txt")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def prepare(models: Path, workload: Workload, entrants: list[Entrant], log: Path) -> Folder:
    """Makes the forms that `entrants` read. One that its converter refuses stays missing, and `log` says why."""
    folder, fingerprint = Folder(models / workload.name), _fingerprint(workload)
    stamp = folder.path / "fingerprint"
    if not stamp.exists() or stamp.read_text() != fingerprint:
        shutil.rmtree(folder.path, ignore_errors=True)
        folder.path.mkdir(parents=True)
        stamp.write_text(fingerprint)

    def make(environment: str, module: str, forms: set[Form]) -> None:
        # Form's order puts the SavedModel first, so that a converter's crash cannot lose it.
        if missing := [form for form in Form if form in forms and not folder.has(form)]:
            print(f"{workload.name}: making {', '.join(missing)}", file=sys.stderr)
            processes.run(environment, module, models, "--workloads", workload.name, "--forms", *missing, log=log)

    from_pytorch = {entrant.form for entrant in entrants if entrant.environment == "pytorch"}
    from_tensorflow = {entrant.form for entrant in entrants} - from_pytorch
    make("jax" if workload.group == "jax" else "tensorflow", "suite.models.export", from_tensorflow)
    make("pytorch", "suite.models.from_pytorch", from_pytorch)
    return folder

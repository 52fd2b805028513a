"""Records the cases of testing/op_cases from the TensorFlow that this Python has."""

import argparse
import contextlib
import importlib
import logging
import os
import sys
from pathlib import Path

# Runnel follows TensorFlow's own kernels, and oneDNN's differ at the edges. TensorFlow reads these as it loads.
os.environ |= {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "3"}
sys.dont_write_bytecode = True

import tensorflow as tf  # noqa: E402
from recording import notation, oracle  # noqa: E402
from recording.attributes import Choices, never_set  # noqa: E402
from recording.cases import Case, take_cases  # noqa: E402
from recording.graph import Node  # noqa: E402
from recording.signatures import write_signatures  # noqa: E402
from recording.tensors import restart_inputs  # noqa: E402
from tensorflow.core.lib.core.error_codes_pb2 import Code  # noqa: E402

HERE = Path(__file__).resolve().parent
CASES = HERE.parent.parent / "testing" / "op_cases"


class RecipeError(Exception):
    pass


def record(case: Case) -> str:
    graph = notation.graph_text(case)
    logging.getLogger(__name__).debug(graph)
    try:
        first, second = (notation.outcome_text(case, oracle.run(case)) for _ in range(2))
    except tf.errors.OpError as error:
        if case.fails:
            return graph + notation.outcome_text(case, Code.Name(error.error_code))
        raise RecipeError(f"{graph}TensorFlow refuses this: {error.message}") from error
    if case.fails:
        raise RecipeError(f"{graph}This should fail, but TensorFlow runs it.")
    if first != second:
        raise RecipeError(f"{graph}Two runs of this differ. Give it a seed, or shapes_only=True.")
    return graph + first


def record_family(family: str, faults: list[str]) -> list[Node]:
    """Writes the family's file, and returns the nodes of its cases. What is wrong with a recipe goes to `faults`."""
    restart_inputs()
    importlib.import_module(f"recipes.{family}")
    recorded: list[tuple[Case, list[str]]] = []
    for case in take_cases():
        try:
            recorded.append((case, [record(case)]))
        except RecipeError as error:
            faults.append(str(error))

    choices = Choices()
    successes = [(case, texts) for case, texts in recorded if not case.fails]
    for case, _ in successes:
        choices.note(case)
    for case, texts in successes:
        for _ in choices.vary(case):
            # A choice that does not suit this case's operands may suit a later one's.
            with contextlib.suppress(RecipeError):
                texts.append(record(case))
                choices.note(case)

    head = f"# Recorded from TensorFlow {tf.__version__} by tools/ops/record.py {family}. Do not edit.\n"
    all_texts = [text for _, texts in recorded for text in texts]
    (CASES / f"{family}.txt").write_text("\n".join([head, *all_texts]))
    print(f"{family}: {len(all_texts)} cases")
    return [node for case, _ in recorded for node in case.body.nodes]


def main() -> int:
    known = sorted(path.stem for path in (HERE / "recipes").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=f"by default all of {', '.join(known)}")
    parser.add_argument("--verbose", action="store_true", help="print each case first, in case it crashes TensorFlow")
    arguments = parser.parse_args()
    if unknown := set(arguments.families) - set(known):
        parser.error(f"tools/ops/recipes has no {unknown.pop()}.py")
    if arguments.verbose:
        logging.basicConfig(format="%(message)s")
        logging.getLogger(__name__).setLevel(logging.DEBUG)

    faults: list[str] = []
    nodes = [node for family in arguments.families or known for node in record_family(family, faults)]
    write_signatures(CASES / "signatures.json", {node.op for node in nodes}, keeps_others=bool(arguments.families))
    if unset := never_set(nodes, "".join(path.read_text() for path in CASES.glob("*.txt"))):
        faults.append(f"No case sets {', '.join(unset)}. Add one that does, or say why not with leave().")
    for fault in faults:
        print(f"\n{fault}", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())

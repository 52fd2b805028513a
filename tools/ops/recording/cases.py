"""What a recipe calls to add a case."""

from dataclasses import dataclass
from typing import Any

from recording.graph import Body, Node, Output, operand_dtype
from recording.tensors import Tensor, restart_inputs


@dataclass
class Case:
    body: Body
    within: float | None = None  # Replaces the tolerance of each result's dtype.
    shapes_only: bool = False  # The results differ from run to run.
    fails: bool = False
    xla: bool = False  # TensorFlow has no CPU kernel for the case, so XLA gives the answer.


_OPTIONS = ("within", "shapes_only", "fails", "xla")
_cases: list[Case] = []


def take_cases() -> list[Case]:
    """Those that have been added since the last call."""
    taken = _cases.copy()
    _cases.clear()
    return taken


def case(*fetches: Node | Output, **options: Any) -> None:
    """Adds a graph. A node stands for all its outputs but handles, and one without any is run for its effect."""
    results, targets = [], []
    for fetch in fetches:
        outputs = list(fetch) if isinstance(fetch, Node) else [fetch]
        outputs = [output for output in outputs if operand_dtype(output) not in ("resource", "variant")]
        results += outputs
        if not outputs and isinstance(fetch, Node):
            targets.append(fetch)
    _cases.append(Case(Body(results, targets, []), **options))
    restart_inputs()


def each(names: str, /, *operands: Any, outputs: int | None = None, **attrs: Any) -> None:
    """Adds a case of one node for each of the ops in `names`. Only its first `outputs` are compared, if that is set."""
    options = {name: attrs.pop(name) for name in _OPTIONS if name in attrs}
    for name in names.split():
        node = Node(name, *operands, **attrs)
        case(*([node] if outputs is None else list(node)[:outputs]), **options)


def fed(node: Node, value: Tensor) -> Node:
    node.feed = value
    return node

"""Sees to it that the cases set each attribute that bears on an op's results."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from recording.cases import Case
from recording.graph import Node, allowed_values

# These change no result, whichever op has them: they are names, hints for speed, or leave to give up determinism.
_HINTS = """
    a_is_sparse allowed_batch_sizes allowed_devices autotune b_is_sparse batch_padding_policy batching_queue
    buffer_size_min config config_proto container cpu_budget debug_name deterministic enable_large_batch_splitting
    executor_type force_synchronous grad_a grad_b grad_x grad_y has_captured_ref indices_are_sorted is_files
    legacy_autotune log_warning low_priority_allowed_batch_sizes low_priority_batch_timeout_micros
    low_priority_max_batch_size low_priority_max_enqueued_batches max_enqueued_batches metadata mixed_priority_policy
    optimization_configs parallel_copy parallel_iterations preserve_cardinality ram_budget replicate_on_split
    shared_name slack_period sloppy sparse_gradient stack_name swap_memory tensor_array_name timeout_ms
    use_cudnn_on_gpu use_default_device use_inter_op_parallelism use_locking use_node_name_sharing
    use_unbounded_threadpool
"""
_MOST_DTYPES = 4

_left_alone: set[tuple[str, str]] = set()


def leave(ops: str, attrs: str) -> None:
    """Spares these attributes of these ops from being varied or required. A comment should say why."""
    _left_alone.update((op, attr) for op in ops.split() for attr in attrs.split())


def _main_attrs(node: Node) -> Iterator[Any]:
    inferred = {
        name
        for formal in node.definition.input_arg
        for name in (formal.type_attr, formal.type_list_attr, formal.number_attr)
    }
    for name, attr in node.attr_definitions.items():
        if name not in _HINTS.split() and (node.op, name) not in _left_alone and name not in inferred:
            yield attr


def _choices(attr: Any) -> list[Any]:
    """All that a flag, an enumeration or a short choice of dtypes may be."""
    choices = allowed_values(attr) if attr.type in ("bool", "string", "type") else []
    return choices if attr.type != "type" or len(choices) <= _MOST_DTYPES else []


class Choices:
    """The values that attributes have had in the cases that TensorFlow ran."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], list[Any]] = {}

    def note(self, case: Case) -> None:
        for node in case.body.nodes:
            for attr in _main_attrs(node):
                self._seen.setdefault((node.op, attr.name), []).append(node.attr(attr.name))

    def vary(self, case: Case) -> Iterator[None]:
        """Yields with one attribute of the case changed, for each of its choices that no case has had yet."""
        for node in case.body.nodes:
            given = node.given_attrs
            for attr in list(_main_attrs(node)):
                for choice in _choices(attr):
                    if choice not in self._seen[node.op, attr.name]:
                        node.given_attrs = given | {attr.name: choice}
                        yield
            node.given_attrs = given


def never_set(nodes: Iterable[Node], recorded: str) -> list[str]:
    """The attributes of these nodes' ops that have only their default in all of the recorded text."""
    # The notation leaves defaults out, and escapes the spaces within an attribute's value.
    lines = re.findall(r"^\w+ = ([^ (\n]+)(?:\(.*\))?(.*)$", recorded, re.MULTILINE)
    given = {(op, attr.split("=")[0]) for op, attrs in lines for attr in attrs.split()}
    wanted = {(node.op, attr.name) for node in nodes for attr in _main_attrs(node) if len(allowed_values(attr)) != 1}
    return sorted(f"{op}.{attr}" for op, attr in wanted - given)

"""Variables, for the recipes of ops that read or write them."""

from typing import Any

from recording.cases import case
from recording.graph import Node, definition_of, op
from recording.tensors import Tensor, dtype_of


def on_variables(names: str, values: list[Tensor], *operands: Any, **attrs: Any) -> None:
    """Adds a case for each of the ops in `names`, whose first operands are variables that start with `values`.

    They are resources or references, as the op takes them. The case has the op's outputs, and then what they hold.
    """
    options = {name: attrs.pop(name) for name in ("within", "fails") if name in attrs}
    for name in names.split():
        if definition_of(name).input_arg[0].is_ref:
            variables = [op.Assign(op.VariableV2(dtype=dtype_of(value), shape=value.shape), value) for value in values]
            # The op's output is the first variable, and a reference is read only when the run ends.
            case(Node(name, *variables, *operands, **attrs), *variables[1:], **options)
            continue
        handles = [
            op.VarHandleOp(dtype=dtype_of(value), shape=value.shape, shared_name=f"v{i}")
            for i, value in enumerate(values)
        ]
        writes = [op.AssignVariableOp(handle, value) for handle, value in zip(handles, values, strict=True)]
        node = Node(name, *handles, *operands, **attrs)
        reads = [op.ReadVariableOp(handle, dtype=handle.attr("dtype")) for handle in handles]
        case(*writes, node, *reads, **options)

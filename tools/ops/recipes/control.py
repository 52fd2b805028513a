"""Calls, branches and loops."""

from typing import Any

from recording.attributes import leave
from recording.cases import case, each
from recording.graph import Function, op
from recording.signatures import signature_only
from recording.tensors import floats

NEGATE, SQUARE = Function(op.Neg, "float32"), Function(op.Square, "float32")
ONE_FLOAT = ["float32"]

each("PartitionedCall StatefulPartitionedCall", [floats(2)], f=SQUARE, Tout=ONE_FLOAT)
BATCHING: dict[str, Any] = {"num_batch_threads": 1, "max_batch_size": 4, "batch_timeout_micros": 100}
each("BatchFunction", [floats(2, 1)], [floats(1)], f=Function(op.Mul, "float32", "float32"), Tout=ONE_FLOAT, **BATCHING)
each("SymbolicGradient", [floats(2), floats(2)], f=SQUARE, Tout=ONE_FLOAT)
for condition in (True, 0, "x"):
    each("If StatelessIf", condition, [floats(2)], then_branch=NEGATE, else_branch=SQUARE, Tout=ONE_FLOAT)
# Its kernel asks for an attribute that only If has.
signature_only("XlaIf")
for branch in (0, -1):
    each("Case StatelessCase", branch, [floats(2)], branches=[NEGATE, SQUARE], Tout=ONE_FLOAT)
LOOP: dict[str, Any] = {
    "cond": Function(lambda i, x: op.Less(i, 3), "int32", "float32"),
    "body": Function(lambda i, x: [op.AddV2(i, 1), op.Mul(x, 1.5)], "int32", "float32"),
}
each("While StatelessWhile", [0, floats(2)], **LOOP)
each("XlaWhile", [1, floats(2)], **LOOP, xla=True)
each("For", 1, 8, 3, [100], body=Function(op.Sub, "int32", "int32"))
# The attribute only helps shape inference.
leave("Case If StatelessCase StatelessIf StatelessWhile While", "output_shapes")
each("ToBool", [0, 0])
each("ToBool", 0.0)
each("DeviceIndex", device_names=["GPU", "CPU"])
for shape in ([2], [None, 3], None):
    each("FakeParam", dtype="float32", shape=shape, shapes_only=True)
each("ControlTrigger NoOp")
each("Assert", True, [floats(2)], summarize=1)
each("Assert", False, [floats(2)], fails=True)
each("Print", floats(2), [1], message="seen ", first_n=0, summarize=1)
each("PrintV2", "", output_stream="stdout", end="")

for taken in (False, True):
    branches = op.Switch(floats(2), taken)
    case(op.Merge([op.Neg(branches[0]), op.Square(branches[1])]))

for ref in ("", "Ref"):
    start = op.Assign(op.VariableV2(dtype="int32", shape=[]), 1) if ref else 1
    merged = op[f"{ref}Merge"]([op[f"{ref}Enter"](start, frame_name="loop")])
    limit = op.Enter(20, frame_name="loop", is_constant=True)
    branches = op[f"{ref}Switch"](merged, op.LoopCond(op.Less(merged, limit)))
    step = op.Enter(7, frame_name="loop", is_constant=True)
    advanced = op.AssignAdd(op.RefIdentity(branches[1]), step) if ref else op.AddV2(branches[1], step)
    merged.groups[0].append(op[f"{ref}NextIteration"](advanced)[0])
    case(op[f"{ref}Exit"](branches[0]))

"""Graphs that Runnel's passes turn into ops of its own, and the fused ops of TensorFlow's optimizer."""

from typing import Any

import numpy as np
from recording.attributes import leave
from recording.cases import case, each, fed
from recording.graph import Node, op
from recording.tensors import floats

UNIT: dict[str, Any] = {"strides": [1, 1, 1, 1], "padding": "VALID"}


def finish(y: Node) -> None:
    case(op.Relu(op.BiasAdd(y, floats(2))))


finish(op.MatMul(floats(2, 3), floats(3, 2)))
finish(op.BatchMatMulV2(floats(2, 1, 3), floats(3, 2)))
finish(op.Conv2D(floats(1, 2, 3, 1), floats(2, 2, 1, 2), **UNIT))
finish(op.DepthwiseConv2dNative(floats(1, 2, 3, 2), floats(2, 2, 2, 1), **UNIT))
finish(op.Conv3D(floats(1, 2, 1, 3, 1), floats(2, 1, 2, 1, 2), strides=[1] * 5, padding="VALID"))

x = op.Identity(floats(4))
case(op.Mul(x, op.Sigmoid(x)))

# A large table of float16 stays narrow. The notation spells out no element after the last that differs.
table = np.zeros((512, 512), np.float16)
table[0, :3] = floats(3)
row = op.GatherV2(
    op.Cast(table, DstT="float32"), fed(op.Placeholder(dtype="int32", shape=[2]), np.array([1, 0], np.int32)), 0
)
case(op.Sum(row, 1))

each("_UnaryOpsComposition", floats(3), op_names=["Abs", "Sqrt", "Tanh"])
each("_FusedMatMul", floats(2, 2), floats(2, 2), [floats(2)], fused_ops=["BiasAdd", "LeakyRelu"], leakyrelu_alpha=0.1)
# Its CPU kernel has no normalization.
leave("_FusedMatMul", "epsilon")

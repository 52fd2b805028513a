"""XLA's own operations as ops. XlaIf and XlaWhile are in control.py."""

from functools import partial
from typing import Any

from recording import cases
from recording.attributes import leave
from recording.graph import Function, op
from recording.signatures import signature_only
from recording.tensors import floats, ints, tensor
from tensorflow.compiler.mlir.stablehlo import stablehlo
from tensorflow.compiler.xla import xla_data_pb2 as xla

case, each = partial(cases.case, xla=True), partial(cases.each, xla=True)

ADD, MAXIMUM = Function(op.AddV2, "float32", "float32"), Function(op.Maximum, "float32", "float32")

each("XlaBroadcastHelper", floats(2, 2), floats(2), [0])
each("XlaDynamicSlice", floats(3, 3), [2, 1], [2, 1])
each("XlaDynamicUpdateSlice", floats(3, 2), floats(2, 1), [2, 1])
each("XlaPad", floats(3), 9, [1], [-1], [1])
each("XlaOptimizationBarrier", [floats(2), floats(1)])
each("XlaSharding XlaSort", floats(2, 3))
# Only a program for several devices reads these.
leave("XlaSharding", "sharding unspecified_dims")
# TensorFlow crashes on it where there are no replicas.
signature_only("XlaReplicaId")
each("XlaSetBound", 3, 5)
case(op.Sum(op.XlaSetDynamicDimensionSize(floats(4), 0, 3), 0))
each("XlaReducePrecision", [1.2345, 1e6, -1e-9], exponent_bits=5, mantissa_bits=3)
each("XlaRngBitGenerator", 1, tensor([1, 2, 3], "uint64"), [3], dtype="uint32")

each("XlaEinsum", floats(2, 3), floats(2, 3), equation="ij,kj->ki")
DOT = xla.DotDimensionNumbers(
    lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[2], lhs_batch_dimensions=[0], rhs_batch_dimensions=[0]
)
attrs: dict[str, Any] = {"dimension_numbers": DOT.SerializeToString(), "precision_config": ""}
each("XlaDot", floats(2, 3), floats(2, 2, 3), **attrs)
each("XlaDotV2", ints(2, 3, dtype="int8"), ints(2, 2, 3, dtype="int8"), preferred_element_type="int32", **attrs)
attrs["dimension_numbers"] = xla.ConvolutionDimensionNumbers(
    input_feature_dimension=2,
    input_spatial_dimensions=[1],
    kernel_input_feature_dimension=1,
    kernel_output_feature_dimension=2,
    kernel_spatial_dimensions=[0],
    output_feature_dimension=2,
    output_spatial_dimensions=[1],
).SerializeToString()
each("XlaConv", floats(1, 3, 2), floats(2, 1, 2), [2], [[1, 0]], [2], [1], 2, **attrs)
attrs |= {"preferred_element_type": "float32", "batch_group_count": 2}
each("XlaConvV2", floats(2, 4, 1), floats(2, 1, 2), [1], [[0, 0]], [1], [2], 1, **attrs)

ROWS = xla.GatherDimensionNumbers(offset_dims=[1], collapsed_slice_dims=[0], start_index_map=[0], index_vector_dim=1)
each(
    "XlaGather", floats(3, 3), [[5], [0]], [1, 2], dimension_numbers=ROWS.SerializeToString(), indices_are_sorted=False
)
attrs = {"update_computation": ADD, "indices_are_sorted": False}
attrs["dimension_numbers"] = xla.ScatterDimensionNumbers(
    update_window_dims=[1], inserted_window_dims=[0], scatter_dims_to_operand_dims=[0], index_vector_dim=1
).SerializeToString()
each("XlaScatter", floats(3, 2), [[2], [7], [2]], floats(3, 2), **attrs)

each("XlaReduce", floats(2, 3), 0, dimensions_to_reduce=[1], reducer=ADD)
BOTH = Function(lambda a, b, c, d: [op.AddV2(a, c), op.Maximum(b, d)], *["float32"] * 4)
each(
    "XlaVariadicReduce XlaVariadicReduceV2",
    [floats(2, 3), floats(2, 3)],
    [0.0, -9.0],
    dimensions_to_reduce=[1],
    reducer=BOTH,
)
each("XlaReduceWindow", floats(5), -9, [2], [2], [1], [2], [[1, 0]], computation=MAXIMUM)
each(
    "XlaSelectAndScatter",
    floats(5),
    [3],
    [2],
    [[0, 0]],
    floats(2),
    0,
    select=Function(op.GreaterEqual, "float32", "float32"),
    scatter=ADD,
)
each("XlaKeyValueSort", floats(4), floats(4))
DESCENDING = Function(lambda a, b, c, d: op.Greater(a, b), *["float32"] * 4)
each("XlaVariadicSort", [floats(3, 2), floats(3, 2)], 0, comparator=DESCENDING, is_stable=True)

# The sign of each vector of a decomposition is open, so its magnitudes are compared.
factors = op.XlaSelfAdjointEig([[4, 1.5], [-0.5, 3]], lower=True, max_iter=100, epsilon=1e-6)
case(factors[0], op.Abs(factors[1]), within=1e-4)
factors = op.XlaSvd(floats(2, 2), max_iter=100, epsilon=1e-6, precision_config="")
case(factors[0], op.Abs(factors[1]), op.Abs(factors[2]), within=1e-4)

MODULE = """
func.func public @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = stablehlo.multiply %x, %x : tensor<2xf32>
  return %y : tensor<2xf32>
}"""
module = stablehlo.serialize_portable_artifact_str(MODULE, stablehlo.get_minimum_version())
each("XlaCallModule", [floats(2)], version=9, module=module, Sout=[[2]], Tout=["float32"], platforms=["CPU"])
# The cases of common_runtime/formats/stablehlo/testdata are for what modules may hold.
leave("XlaCallModule", "dim_args_spec disabled_checks function_list has_token_input_output")

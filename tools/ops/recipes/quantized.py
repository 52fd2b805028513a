"""Quantization, real and simulated."""

from typing import Any

from recording.attributes import leave
from recording.cases import each
from recording.tensors import Tensor, floats, ints, tensor
from tensorflow.core.util.quantization.uniform_quant_ops_attr_pb2 import UniformQuantizedConvolutionDimensionNumbersAttr

LOWS, HIGHS = [-1, -2.2], [1.3, 0.9]

each("FakeQuantWithMinMaxArgs", floats(5), min=-1, max=2.3, num_bits=4)
each("FakeQuantWithMinMaxArgsGradient", floats(5), floats(5), min=-1, max=2.3, num_bits=4)
each("FakeQuantWithMinMaxVars", floats(5), -1, 2.3, num_bits=4)
each("FakeQuantWithMinMaxVarsGradient", floats(5), floats(5), -1, 2.3, num_bits=4)
each("FakeQuantWithMinMaxVarsPerChannel", floats(3, 2), LOWS, HIGHS, num_bits=4)
each("FakeQuantWithMinMaxVarsPerChannelGradient", floats(3, 2), floats(3, 2), LOWS, HIGHS, num_bits=4)
each("QuantizeAndDequantize", floats(5), num_bits=4, input_min=-1, input_max=2.3, range_given=True)
each("QuantizeAndDequantizeV2 QuantizeAndDequantizeV4", floats(5), -1, 2.3, num_bits=4, range_given=True)
each("QuantizeAndDequantizeV2 QuantizeAndDequantizeV4", floats(3, 2), LOWS, HIGHS, axis=1, range_given=True, xla=True)
each("QuantizeAndDequantizeV3", floats(3, 2), LOWS, HIGHS, 4, axis=1)


def levels(*shape: int, dtype: str = "quint8") -> Tensor:
    low, high = {"quint8": (0, 255), "qint8": (-127, 127), "qint32": (-(2**30), 2**30)}[dtype]
    return ints(*shape, low=low, high=high, dtype=dtype)


for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED"):
    for dtype in ("quint8", "qint8"):
        each("QuantizeV2", floats(4), -1, 2.3, T=dtype, mode=mode)
        each("Dequantize", levels(3, dtype=dtype), -1, 2.3, mode=mode)
each(
    "QuantizeV2", floats(2, 2), LOWS, HIGHS, T="qint8", mode="SCALED", axis=1, narrow_range=True, ensure_minimum_range=2
)
each("Dequantize", levels(2, 2, dtype="qint8"), LOWS, HIGHS, mode="SCALED", axis=1, narrow_range=True)

RANGE, OTHER_RANGE = (-1, 2.3), (-0.7, 8)
each("QuantizeDownAndShrinkRange", levels(4, dtype="qint32"), *RANGE, out_type="quint8")
each("RequantizationRange", levels(4, dtype="qint32"), *RANGE)
each("Requantize", levels(4, dtype="qint32"), -4, 4, *RANGE, out_type="quint8")
each("QuantizedAdd QuantizedMul", levels(2, 2), levels(2), *RANGE, *OTHER_RANGE)
each("QuantizedBiasAdd", levels(2, 2), levels(2), *RANGE, *OTHER_RANGE, out_type="qint32")
each("QuantizedMatMul", levels(2, 2), levels(2, 2), *RANGE, *OTHER_RANGE)
each(
    "QuantizedConv2D",
    levels(1, 3, 3, 1),
    levels(2, 2, 1, 2),
    *RANGE,
    *OTHER_RANGE,
    strides=[1, 2, 2, 1],
    padding="SAME",
)
each(
    "QuantizedAvgPool QuantizedMaxPool",
    levels(1, 3, 3, 1),
    *RANGE,
    ksize=[1, 2, 2, 1],
    strides=[1, 2, 1, 1],
    padding="SAME",
)
each("QuantizedRelu QuantizedRelu6", tensor([0, 100, 255], "quint8"), *OTHER_RANGE)
each("QuantizedReshape", levels(2, 2), [4], *RANGE)
each("QuantizedConcat", 1, [levels(2, 1), levels(2, 2)], LOWS, HIGHS)
each("QuantizedResizeBilinear", levels(1, 2, 2, 1), [3, 3], *RANGE)
each("QuantizedInstanceNorm", levels(1, 2, 2, 1), *RANGE, variance_epsilon=0.1, min_separation=5)
each("QuantizedInstanceNorm", levels(1, 2, 2, 1), *RANGE, output_range_given=True, given_y_min=-1, given_y_max=2)
STATISTICS = [operand for low in (-1, -1, 0.5, -1, -1) for operand in (levels(2), low, 2.3)]
STATISTICS[0] = levels(1, 1, 2, 2)
each(
    "QuantizedBatchNormWithGlobalNormalization",
    *STATISTICS,
    out_type="qint32",
    variance_epsilon=0.1,
    scale_after_normalization=True,
)
# TensorFlow has a kernel for one value of each of these.
leave("QuantizedAdd QuantizedMatMul QuantizedMul", "Toutput Tactivation")
leave("QuantizedConv2D QuantizedRelu QuantizedRelu6", "out_type dilations")


def limits(*prefixes: str, wide: str | None = None, **axes: int) -> dict[str, Any]:
    """The limits of eight bits for each operand's prefix, but of 32 bits for `wide`, and the operands' `axes`."""
    attrs = {f"{name}_quantization_axis": axis for name, axis in axes.items()}
    for prefix in prefixes:
        bound = 2**31 if prefix == wide else 2**7
        attrs |= {f"{prefix}quantization_min_val": -bound, f"{prefix}quantization_max_val": bound - 1}
    return attrs


WHOLE, BY_CHANNEL = (0.03, 5), ([0.02, 0.05], [3, -4])
each("UniformQuantize", floats(4), *WHOLE, Tout="qint8", **limits(""))
each("UniformQuantize", floats(2, 2), *BY_CHANNEL, Tout="qint8", quantization_axis=0, **limits(""))
each("UniformDequantize", levels(2, 2, dtype="qint8"), *BY_CHANNEL, Tout="float32", quantization_axis=1, **limits(""))
attrs = limits("input_", "output_", input=1, output=1)
each("UniformRequantize", levels(2, 2, dtype="qint8"), *BY_CHANNEL, [0.07, 0.01], [0, 9], Tout="qint8", **attrs)
a, b = ints(2, 2, low=-99, high=99, dtype="qint32"), ints(2, 2, low=-99, high=99, dtype="qint32")
attrs = limits("lhs_", "rhs_", "output_", lhs=1, rhs=1, output=1)
each("UniformQuantizedAdd", a, b, *BY_CHANNEL, [0.07, 0.01], [0, 9], [0.1, 0.03], [1, 2], **attrs)
bounds = tensor([-20, 0], "qint32"), tensor([10, 30], "qint32")
each("UniformQuantizedClipByValue", a, *bounds, *BY_CHANNEL, quantization_axis=1, **limits(""))

a, b = levels(2, 3, dtype="qint8"), levels(3, 2, dtype="qint8")
attrs = limits("lhs_", "rhs_", "output_", wide="output_", rhs=1, output=1)
each("UniformQuantizedDot", a, b, *WHOLE, *BY_CHANNEL, [0.004, 0.001], [1, 2], Tout="qint32", **attrs)
each("UniformQuantizedDotHybrid", floats(2, 3), b, *BY_CHANNEL, Tout="float32", **limits("rhs_", rhs=1))

CHANNELS_LAST = UniformQuantizedConvolutionDimensionNumbersAttr(
    input_feature_dimension=3,
    input_spatial_dimensions=[1, 2],
    kernel_input_feature_dimension=2,
    kernel_output_feature_dimension=3,
    kernel_spatial_dimensions=[0, 1],
    output_feature_dimension=3,
    output_spatial_dimensions=[1, 2],
).SerializeToString()
SPREAD: dict[str, Any] = {"explicit_padding": [1, 0, 0, 1], "lhs_dilation": [2, 1], "rhs_dilation": [1, 2]}
for image, window, axes, geometry in (
    ((1, 1, 3, 3), (2, 1, 2, 2), (0, 1), {"padding": "SAME", "window_strides": [2, 2]}),
    (
        (1, 2, 2, 2),
        (2, 2, 1, 2),
        (3, 3),
        {"padding": "EXPLICIT", "feature_group_count": 2, "dimension_numbers": CHANNELS_LAST, **SPREAD},
    ),
    ((2, 1, 2, 2), (2, 1, 1, 2), (0, 1), {"padding": "VALID", "batch_group_count": 2}),
):
    a, b = levels(*image, dtype="qint8"), levels(*window, dtype="qint8")
    attrs = limits("lhs_", "rhs_", "output_", wide="output_", rhs=axes[0], output=axes[1]) | geometry
    each("UniformQuantizedConvolution", a, b, *WHOLE, *BY_CHANNEL, [0.004, 0.001], [1, 2], Tout="qint32", **attrs)
    attrs = limits("rhs_", rhs=axes[0]) | geometry
    each("UniformQuantizedConvolutionHybrid", floats(*image), b, *BY_CHANNEL, Tout="float32", **attrs)
# TensorFlow takes only one scale for the left operand.
leave("UniformQuantizedConvolution UniformQuantizedDot", "lhs_quantization_axis")

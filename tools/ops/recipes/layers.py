"""The layers of neural networks, and their gradients."""

from typing import Any

from recording.attributes import leave
from recording.cases import case, each
from recording.graph import op
from recording.oracle import computed
from recording.signatures import signature_only
from recording.tensors import floats, int64, ints, positives

each("MatMul SparseMatMul", floats(2, 3), floats(3, 2))
each("MatMul SparseMatMul", floats(3, 2), floats(1, 3), transpose_a=True, transpose_b=True)
each("MatMul", ints(2, 2), ints(2, 2))
each("MatMul", floats(2, 2, dtype="float64"), floats(2, 1, dtype="float64"))
each("MatMul", floats(2, 3), floats(2, 3), fails=True)
each("BatchMatMul", floats(2, 2, 2), floats(2, 2, 2))
each("BatchMatMulV2", floats(2, 1, 2, 2), floats(2, 2, 2))
each("BatchMatMulV2", floats(2, 1, dtype="complex64"), floats(1, 2, dtype="complex64"), adj_x=True, adj_y=True)
each("BatchMatMulV3", floats(2, 2, 2), floats(2, 2), Tout="float32")
each("Einsum", [floats(2, 2, 3), floats(3, 2)], equation="...ij,jk->...ki")
each("Einsum", [floats(2, 2, 3)], equation="iij->j")
each("Cross", floats(2, 3), floats(2, 3))
each("BiasAdd BiasAddV1", floats(1, 2, 2), floats(2))
each("BiasAddGrad", floats(2, 3, 2))
each("LogSoftmax Softmax", [[1, -2, 0.5], [1000, 999, -1000]])
each("SoftmaxCrossEntropyWithLogits", floats(2, 3), [[0, 1, 0], [0.2, 0.3, 0.5]])
each("SparseSoftmaxCrossEntropyWithLogits", floats(2, 3), [2, 0])


def convolution(name: str, image: list[int], window: list[int], versions: str = "", **attrs: Any) -> None:
    """The op, its gradients that take a shape, and those in `versions` that take a tensor in the shape's place."""
    x, weights, xla = floats(*image), floats(*window), attrs.pop("xla", False)
    forward = op[name](x, weights, **attrs)
    dy = floats(*computed(forward, xla=xla)[0].shape)
    suffix = "V2" if name == "Conv3D" else ""
    case(
        forward,
        op[f"{name}BackpropInput{suffix}"](image, weights, dy, **attrs),
        op[f"{name}BackpropFilter{suffix}"](x, window, dy, **attrs),
        xla=xla,
    )
    each(versions, x, weights, dy, **attrs)


UNIT, BY_TWO = [1, 1, 1, 1], [1, 2, 2, 1]
EXPLICIT: dict[str, Any] = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 0, 0, 1, 0, 0]}
for name in ("Conv2D", "DepthwiseConv2dNative"):
    convolution(name, [1, 3, 3, 2], [2, 2, 2, 2], strides=BY_TWO, padding="SAME")
    convolution(name, [2, 2, 3, 1], [2, 2, 1, 1], strides=UNIT, padding="VALID")
    convolution(name, [1, 2, 2, 1], [2, 2, 1, 2], strides=UNIT, **EXPLICIT)
    convolution(name, [1, 3, 4, 1], [2, 2, 1, 1], strides=UNIT, padding="VALID", dilations=BY_TWO, xla=True)
    convolution(name, [1, 2, 2, 3], [2, 2, 2, 1], strides=UNIT, padding="VALID", data_format="NCHW", xla=True)
# TensorFlow has no CPU kernel for these.
signature_only("Conv2DBackpropFilterV2 Conv2DBackpropInputV2 MaxPoolGradGradWithArgmax")
each("Conv2D", floats(1, 2, 2, 4), floats(1, 2, 2, 2), strides=UNIT, padding="VALID")
each("Conv2D", floats(1, 2, 2, 3), floats(1, 1, 2, 2), strides=UNIT, padding="VALID", fails=True)
OLD_3D = "Conv3DBackpropFilter Conv3DBackpropInput"
convolution("Conv3D", [1, 3, 2, 2, 1], [2, 2, 1, 1, 2], OLD_3D, strides=[1, 2, 1, 1, 1], padding="SAME")
convolution("Conv3D", [1, 2, 2, 2, 2], [2, 1, 2, 2, 1], OLD_3D, strides=[1] * 5, padding="VALID")
CHANNELS_FIRST: dict[str, Any] = {"data_format": "NCDHW", "dilations": [1, 1, 2, 1, 1], "xla": True}
convolution("Conv3D", [1, 2, 3, 1, 2], [2, 1, 1, 2, 1], strides=[1] * 5, padding="VALID", **CHANNELS_FIRST)
# TensorFlow has no kernel for a dilation in these.
leave(OLD_3D, "dilations")
PADS = [[0, 0], [1, 0], [0, 1], [0, 0]]
each("FusedPadConv2D", floats(1, 2, 2, 1), PADS, floats(2, 2, 1, 1), mode="REFLECT", strides=UNIT, padding="VALID")
x, weights = floats(1, 2, 2, 1), floats(2, 2, 1, 1)
each("FusedResizeAndPadConv2D", x, [3, 3], PADS, weights, mode="REFLECT", strides=BY_TWO, padding="VALID")

for padding in ("SAME", "VALID"):
    x, weights = floats(1, 3, 4, 1), floats(2, 2, 1)
    attrs: dict[str, Any] = {"strides": [1, 2, 1, 1], "rates": [1, 1, 2, 1], "padding": padding}
    y = op.Dilation2D(x, weights, **attrs)
    case(y, op.Dilation2DBackpropInput(x, weights, y, **attrs))
    case(op.Dilation2DBackpropFilter(x, weights, y, **attrs))
    each("ExtractImagePatches", x, ksizes=BY_TWO, **attrs)
each("ExtractVolumePatches", floats(1, 3, 2, 2, 1), ksizes=[1, 2, 2, 1, 1], strides=[1, 2, 1, 2, 1], padding="SAME")


def pools(suffix: str, image: list[int], xla: bool = False, **attrs: Any) -> None:
    """Each pool with its gradients, for which its own output serves as the incoming gradient."""
    x = floats(*image)
    mean, most = (op[f"{kind}Pool{suffix}"](x, **attrs) for kind in ("Avg", "Max"))
    case(mean, op[f"AvgPool{suffix}Grad"](image, mean, **attrs), xla=xla)
    gradient = op[f"MaxPool{suffix}Grad"](x, most, most, **attrs)
    case(most, gradient, xla=xla)
    case(op[f"MaxPool{suffix}GradGrad"](x, most, op.Neg(x), **attrs), xla=xla)
    if not suffix:
        window = attrs.pop("ksize"), attrs.pop("strides")
        most = op.MaxPoolV2(x, *window, **attrs)
        gradient = op.MaxPoolGradV2(x, most, most, *window, **attrs)
        case(most, gradient, xla=xla)
        case(op.MaxPoolGradGradV2(x, most, op.Neg(x), *window, **attrs), xla=xla)


for padding in ("SAME", "VALID"):
    pools("", [1, 3, 3, 1], ksize=BY_TWO, strides=[1, 2, 1, 1], padding=padding)
    pools("3D", [1, 3, 2, 2, 1], ksize=[1, 2, 1, 2, 1], strides=[1, 2, 1, 1, 1], padding=padding)
pools("", [1, 2, 2, 3], ksize=[1, 1, 2, 2], strides=UNIT, padding="VALID", data_format="NCHW", xla=True)
pools("3D", [1, 2, 2, 1, 2], ksize=[1, 1, 2, 1, 2], strides=[1] * 5, padding="VALID", data_format="NCDHW", xla=True)
x = floats(1, 2, 2, 2)
y = op.MaxPool(x, ksize=BY_TWO, strides=UNIT, **EXPLICIT)
case(y, op.MaxPoolGrad(x, y, y, ksize=BY_TWO, strides=UNIT, **EXPLICIT))
each("MaxPool", floats(1, 1, 2, 4), ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")
for padding, with_batch in (("SAME", False), ("VALID", True)):
    x, attrs = floats(2, 2, 3, 1), {"ksize": BY_TWO, "strides": BY_TWO, "padding": padding}
    y = op.MaxPoolWithArgmax(x, include_batch_in_index=with_batch, **attrs)
    case(y, op.MaxPoolGradWithArgmax(x, y, y[1], include_batch_in_index=with_batch, **attrs))
# TensorFlow has a kernel only for int64.
leave("MaxPoolWithArgmax", "Targmax")
for overlapping in (False, True):
    x = floats(1, 5, 3, 1)
    attrs = {
        "pooling_ratio": [1, 1.6, 1.4, 1],
        "deterministic": True,
        "seed": 3,
        "seed2": 4,
        "overlapping": overlapping,
    }
    y = op.FractionalAvgPool(x, **attrs)
    case(y, op.FractionalAvgPoolGrad(x.shape, y, y[1], y[2], overlapping=overlapping))
    y = op.FractionalMaxPool(x, **attrs)
    case(y, op.FractionalMaxPoolGrad(x, y, y, y[1], y[2], overlapping=overlapping))

# The outputs after the third are scratch space.
NORMS, NORM_GRADIENTS = "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", "FusedBatchNormGrad FusedBatchNormGradV2"
each(
    NORMS,
    floats(2, 2, 1, 2),
    floats(2),
    floats(2),
    floats(2),
    positives(2),
    epsilon=0.1,
    exponential_avg_factor=0.5,
    outputs=3,
)
for name, scratch in ((NORM_GRADIENTS, []), ("FusedBatchNormGradV3", [floats(0)])):
    each(
        name,
        floats(2, 2, 1, 2),
        floats(2, 2, 1, 2),
        floats(2),
        floats(2),
        positives(2),
        *scratch,
        epsilon=0.1,
        outputs=3,
    )
x, mean, variance = floats(1, 1, 2, 2), floats(2), positives(2)
each(
    "BatchNormWithGlobalNormalization",
    x,
    mean,
    variance,
    floats(2),
    floats(2),
    variance_epsilon=0.1,
    scale_after_normalization=True,
)
x, attrs = floats(1, 1, 2, 4), {"depth_radius": 1, "bias": 2, "alpha": 0.5, "beta": 0.75}
y = op.LRN(x, **attrs)
case(y, op.LRNGrad(floats(1, 1, 2, 4), x, y, **attrs))

cell = [floats(2, 1), floats(2, 1), floats(2, 2), floats(2, 1), floats(2), floats(1)]
y = op.GRUBlockCell(*cell)
case(y, op.GRUBlockCellGrad(*cell, y[0], y[1], y[2], floats(2, 1)))
for peephole in (False, True):
    state = [floats(1, 2), floats(1, 2), floats(3, 8, low=-1, high=1), floats(2), floats(2), floats(2), floats(8)]
    x = floats(1, 1)
    y = op.LSTMBlockCell(x, *state, forget_bias=0.5, cell_clip=0.6, use_peephole=peephole)
    case(
        y, op.LSTMBlockCellGrad(x, *state, *list(y)[:6], floats(1, 2), floats(1, 2), use_peephole=peephole), within=1e-4
    )
    for version, attrs in (("", {"forget_bias": 0.5}), ("V2", {})):
        x, dy = floats(2, 1, 1), floats(2, 1, 2)
        y = op[f"BlockLSTM{version}"](2, x, *state, cell_clip=0.6, use_peephole=peephole, **attrs)
        case(y, op[f"BlockLSTMGrad{version}"](2, x, *state, *y, dy, dy, use_peephole=peephole), within=1e-4)

logits = floats(4, 2, 3)
each("CTCLoss", logits, [[0, 0], [0, 1], [1, 0]], [1, 1, 0], [4, 3], within=1e-4)
each("CTCGreedyDecoder", logits, [4, 3])
each("CTCGreedyDecoder", logits, [4, 3], blank_index=0)
each("CTCBeamSearchDecoder", logits, [4, 3], beam_width=3, top_paths=2)
each("EditDistance", [[0, 0], [0, 1], [1, 0]], [1, 2, 3], [2, 2], [[0, 0], [1, 0], [1, 1]], [2, 4, 5], int64([2, 2]))

"""Ops on images and boxes."""

from typing import Any

from recording.cases import case, each
from recording.graph import op
from recording.oracle import computed
from recording.tensors import floats, fractions, ints, tensor

each("AdjustContrastv2 AdjustHue AdjustSaturation", fractions(1, 2, 1, 3), 0.4)
each("HSVToRGB RGBToHSV", fractions(3, 3))

each("ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor", floats(1, 2, 4, 1), [3, 3], within=1e-4)
each("ResizeBilinear ResizeNearestNeighbor", ints(1, 2, 1, 2, low=0, high=255, dtype="uint8"), [3, 1])
each("ResizeBicubicGrad ResizeBilinearGrad", floats(1, 3, 3, 1), floats(1, 2, 4, 1), within=1e-4)
each("ResizeNearestNeighborGrad", floats(1, 3, 3, 1), [2, 4])
for kernel in ("lanczos3", "lanczos1", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"):
    x, placement = floats(1, 2, 4, 1), ([1.5, 0.5], [0.2, -0.3])
    attrs: dict[str, Any] = {"kernel_type": kernel, "antialias": kernel != "lanczos5"}
    y = op.ScaleAndTranslate(x, [3, 2], *placement, **attrs)
    case(y, op.ScaleAndTranslateGrad(y, x, *placement, **attrs), within=1e-4)

TRANSFORM = [[0.9, 0.3, -1.2, -0.2, 1.1, 0.7, 0.05, 0]]
for interpolation, mode in (
    ("NEAREST", "CONSTANT"),
    ("BILINEAR", "REFLECT"),
    ("NEAREST", "WRAP"),
    ("BILINEAR", "NEAREST"),
):
    x, attrs = floats(1, 3, 3, 1), {"interpolation": interpolation, "fill_mode": mode}
    case(
        op.ImageProjectiveTransformV2(x, TRANSFORM, [2, 3], **attrs),
        op.ImageProjectiveTransformV3(x, TRANSFORM, [3, 2], 9, **attrs),
    )

CROPS = [[0.1, 0.2, 0.8, 0.9], [0.9, -0.3, 0.2, 0.6]]
each("CropAndResize", floats(2, 3, 2, 1), CROPS, [1, 0], [2, 2], extrapolation_value=7)
each("CropAndResizeGradBoxes", floats(2, 2, 2, 1), floats(2, 3, 2, 1), CROPS, [1, 0])
each("CropAndResizeGradImage", floats(2, 2, 2, 1), CROPS, [1, 0], [2, 3, 2, 1], T="float32")
GLIMPSES = "ExtractGlimpse ExtractGlimpseV2"
each(GLIMPSES, floats(1, 4, 4, 1), [2, 2], [[0.6, 0.3]], uniform_noise=False, noise="zero")
each(
    GLIMPSES, floats(1, 3, 3, 1), [2, 2], [[2, 1]], centered=False, normalized=False, uniform_noise=False, noise="zero"
)
each(GLIMPSES, floats(1, 3, 3, 1), [2, 2], [[1, 1]], shapes_only=True)
each("DrawBoundingBoxes", floats(1, 4, 4, 1), [CROPS])
each("DrawBoundingBoxesV2", floats(1, 4, 4, 1), [CROPS], [[7, 7, 7, 7], [8, 8, 8, 8]])

BOXES = tensor([[0, 0, 1, 1], [0, 0.1, 1, 1.1], [0.5, 0.5, 1.5, 1.5], [2, 2, 3, 3], [1, 1, 0, 0.4]], "float32")
SCORES = tensor([0.8, 0.9, 0.6, 0.1, 0.7], "float32")
each("NonMaxSuppression", BOXES, SCORES, 4, iou_threshold=0.3)
each("NonMaxSuppressionV2", BOXES, SCORES, 3, 0.5)
each("NonMaxSuppressionV3 NonMaxSuppressionV4", BOXES, SCORES, 5, 0.5, 0.2)
each("NonMaxSuppressionV5", BOXES, SCORES, 5, 0.9, 0.2, 0.5)
each("NonMaxSuppressionWithOverlaps", [[1, 0.7, 0.1], [0.7, 1, 0.2], [0.1, 0.2, 1]], SCORES[:3], 3, 0.5, 0)
each("CombinedNonMaxSuppression", BOXES[:3].reshape(1, 3, 1, 4), fractions(1, 3, 2), 2, 5, 0.5, 0.15)
SAMPLING: dict[str, Any] = {"aspect_ratio_range": [0.5, 2], "area_range": [0.3, 0.8], "max_attempts": 20}
SIZE, OBJECTS = [40, 50, 3], [[[0.1, 0.2, 0.8, 0.9]]]
each("SampleDistortedBoundingBox", SIZE, OBJECTS, seed=1, seed2=2, min_object_covered=0.5, **SAMPLING)
each("SampleDistortedBoundingBoxV2", SIZE, OBJECTS, 0.5, seed=1, seed2=2, **SAMPLING)
each("StatelessSampleDistortedBoundingBox", SIZE, OBJECTS, 0.5, [1, 2], **SAMPLING)


def pixels(*shape: int) -> Any:
    return ints(*shape, low=0, high=255, dtype="uint8")


# Encoders may choose their bytes, so what they write is decoded again.
case(op.DecodePng(op.EncodePng(pixels(2, 2, 3), compression=9)))
case(op.DecodePng(op.EncodePng(ints(1, 2, 2, low=0, high=65535, dtype="uint16")), dtype="uint16"))
(png,) = computed(op.EncodePng(pixels(2, 1, 4)))
case(op.DecodePng(png, channels=3), op.DecodeImage(png, channels=1))
each("DecodePng", b"\x89PNG\r\n\x1a\n", fails=True)

case(op.DecodeJpeg(op.EncodeJpeg(pixels(2, 3, 3), quality=80, x_density=72, y_density=72, xmp_metadata="x")))
case(op.DecodeJpeg(op.EncodeJpeg(pixels(2, 2, 1), format="grayscale")))
case(op.DecodeJpeg(op.EncodeJpegVariableQuality(pixels(2, 2, 3), 50)))
(jpeg,) = computed(op.EncodeJpeg(pixels(4, 6, 3), quality=30, optimize_size=True))
stored = op.Identity(jpeg)
case(op.ExtractJpegShape(stored), op.ExtractJpegShape(stored, output_type="int64"), op.DecodeImage(stored, channels=1))
for attrs in (
    {"channels": 1, "ratio": 2, "dct_method": "INTEGER_ACCURATE"},
    {"fancy_upscaling": False, "try_recover_truncated": True, "acceptable_fraction": 0.5},
):
    case(op.DecodeJpeg(stored, **attrs), op.DecodeAndCropJpeg(stored, [1, 0, 1, 2], **attrs))

# Two rows of one pixel each, at 24 bits.
BMP = bytes.fromhex(
    "424d3e0000000000000036000000 28000000 01000000 02000000 0100 1800" + "00" * 24 + "01020300 04050600"
)
case(op.DecodeBmp(BMP), op.DecodeBmp(BMP, channels=4))
# Two frames of one pixel each, in a palette of two colours.
FRAME = "2c 00000000 01000100 00 0202{}0100"
GIF = b"GIF89a" + bytes.fromhex("01000100 800000 0a141e c89664" + FRAME.format("44") + FRAME.format("4c") + "3b")
each("DecodeGif DecodeImage", GIF)

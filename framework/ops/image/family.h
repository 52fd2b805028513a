#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineImageFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// The ops that decode and encode JPEG, PNG, GIF, BMP and WebP.
void DefineImageCodecOps(OpRegistry& ops);

// The ops that convert, adjust or paint the colours of pixels.
void DefineColorOps(OpRegistry& ops);

// Pooling over cells whose borders are drawn at random (Graham, "Fractional Max-Pooling").
void DefineFractionalPoolOps(OpRegistry& ops);

// Patch extraction and morphological dilation, whose plan is a Window; and local response
// normalization.
void DefineNeighborhoodOps(OpRegistry& ops);

// Max and average pooling, and their gradients. The plan is a Window. Where MaxPoolV2 pools
// channels, that slides along rows of one channel, each of which is a pixel of the input.
void DefinePoolOps(OpRegistry& ops);

// The ops that resample whole images along each axis, and their gradients.
void DefineResizeOps(OpRegistry& ops);

// Non-maximum suppression, in all its versions.
void DefineSuppressionOps(OpRegistry& ops);

// The ops that sample images where another input says: in boxes, in glimpses, or by a projection.
void DefineWarpOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_FAMILY_H_

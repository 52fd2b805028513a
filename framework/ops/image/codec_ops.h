#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_CODEC_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_CODEC_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The ops that decode and encode JPEG, PNG, GIF, BMP and WebP.
void DefineImageCodecOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_CODEC_OPS_H_

#include "kernels/cpu/image/family.h"

#include "kernels/cpu/image/codec_kernels.h"
#include "kernels/cpu/image/color_kernels.h"
#include "kernels/cpu/image/crop_kernels.h"
#include "kernels/cpu/image/dilation_kernels.h"
#include "kernels/cpu/image/drawing_kernels.h"
#include "kernels/cpu/image/filter_kernels.h"
#include "kernels/cpu/image/fractional_pool_kernels.h"
#include "kernels/cpu/image/glimpse_kernels.h"
#include "kernels/cpu/image/lrn_kernels.h"
#include "kernels/cpu/image/patch_kernels.h"
#include "kernels/cpu/image/pool_gradient_kernels.h"
#include "kernels/cpu/image/pool_kernels.h"
#include "kernels/cpu/image/projection_kernels.h"
#include "kernels/cpu/image/resize_kernels.h"
#include "kernels/cpu/image/suppression_kernels.h"

namespace runnel {

void RegisterImageFamily(KernelRegistry& kernels) {
  RegisterImageCodecKernels(kernels);
  RegisterColorKernels(kernels);
  RegisterCropKernels(kernels);
  RegisterDilationKernels(kernels);
  RegisterDrawingKernels(kernels);
  RegisterFilterKernels(kernels);
  RegisterFractionalPoolKernels(kernels);
  RegisterGlimpseKernels(kernels);
  RegisterLrnKernels(kernels);
  RegisterPatchKernels(kernels);
  RegisterPoolGradientKernels(kernels);
  RegisterPoolKernels(kernels);
  RegisterProjectionKernels(kernels);
  RegisterResizeKernels(kernels);
  RegisterSuppressionKernels(kernels);
}

}  // namespace runnel

#include "kernels/cpu/image/family.h"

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

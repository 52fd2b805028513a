#ifndef RUNNEL_KERNELS_CPU_IMAGE_FAMILY_H_
#define RUNNEL_KERNELS_CPU_IMAGE_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterImageFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

void RegisterImageCodecKernels(KernelRegistry& kernels);

void RegisterColorKernels(KernelRegistry& kernels);

// CropAndResize and its gradients.
void RegisterCropKernels(KernelRegistry& kernels);

void RegisterDilationKernels(KernelRegistry& kernels);

// The resizing ops, and the gradients, that an AxisFilter describes.
void RegisterFilterKernels(KernelRegistry& kernels);

void RegisterFractionalPoolKernels(KernelRegistry& kernels);

void RegisterGlimpseKernels(KernelRegistry& kernels);

// Local response normalization and its gradient.
void RegisterLrnKernels(KernelRegistry& kernels);

void RegisterPatchKernels(KernelRegistry& kernels);

// The gradients of pooling, and the argmax that some of them take.
void RegisterPoolGradientKernels(KernelRegistry& kernels);

void RegisterPoolKernels(KernelRegistry& kernels);

void RegisterProjectionKernels(KernelRegistry& kernels);

void RegisterResizeKernels(KernelRegistry& kernels);

void RegisterSuppressionKernels(KernelRegistry& kernels);

// DrawBoundingBoxes, in both versions.
void RegisterDrawingKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_FAMILY_H_

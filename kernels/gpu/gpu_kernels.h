// Each function registers some of the GPU's kernels.

#ifndef RUNNEL_KERNELS_GPU_GPU_KERNELS_H_
#define RUNNEL_KERNELS_GPU_GPU_KERNELS_H_

namespace runnel {
class KernelRegistry;
}  // namespace runnel

namespace runnel::gpu {

// Matmuls, convolutions and Einsum, with their epilogues.
void RegisterContractionKernels(KernelRegistry& kernels);

// Gathers, scatters and segment sums. SegmentSum takes its ids on the host, since they set its
// output's shape.
void RegisterGatherKernels(KernelRegistry& kernels);

// Ops that fill a tensor by position. ZerosLike and OnesLike take their input in any memory.
void RegisterPatternKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_GPU_KERNELS_H_

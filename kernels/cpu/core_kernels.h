// Each function registers the CPU's kernels for some of the core ops.

#ifndef RUNNEL_KERNELS_CPU_CORE_KERNELS_H_
#define RUNNEL_KERNELS_CPU_CORE_KERNELS_H_

namespace runnel {

class KernelRegistry;

void RegisterBatchNormKernel(KernelRegistry& kernels);

// Assert and CheckNumerics.
void RegisterCheckKernels(KernelRegistry& kernels);

// The ops whose plan is a CopyPlan: slices, joins, pads, transposes and the like.
void RegisterCopyKernels(KernelRegistry& kernels);

// Gather and scatter. A bad index is an error, unless the op's policy says to ignore it.
void RegisterGatherKernels(KernelRegistry& kernels);

// Ops that fill a tensor by a rule on positions: Range, OneHot, MatrixBandPart and the like.
void RegisterPatternKernels(KernelRegistry& kernels);

// Ops that return the positions of elements: ArgMax, ArgMin and Where.
void RegisterSearchKernels(KernelRegistry& kernels);

// Arithmetic on a variable in place, each update atomic.
void RegisterVariableUpdateKernels(KernelRegistry& kernels);

void RegisterFileKernels(KernelRegistry& kernels);

// DynamicPartition, which deals the rows of a tensor into groups, and DynamicStitch, its inverse.
void RegisterPartitionKernels(KernelRegistry& kernels);

// Cumsum, Cumprod and CumulativeLogsumexp.
void RegisterScanKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CORE_KERNELS_H_

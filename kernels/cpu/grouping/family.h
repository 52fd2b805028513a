#ifndef RUNNEL_KERNELS_CPU_GROUPING_FAMILY_H_
#define RUNNEL_KERNELS_CPU_GROUPING_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterGroupingFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// Binary searches: LowerBound, UpperBound and Bucketize.
void RegisterBoundKernels(KernelRegistry& kernels);

// Bincounts, with dense or sparse results, and HistogramFixedWidth.
void RegisterCountKernels(KernelRegistry& kernels);

// TopKV2, NthElement and InTopK.
void RegisterRankKernels(KernelRegistry& kernels);

// Reductions over sorted, unsorted and sparse segments, and the gradients of the last.
void RegisterSegmentKernels(KernelRegistry& kernels);

// Unique in its four forms, and ListDiff.
void RegisterUniqueKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_FAMILY_H_

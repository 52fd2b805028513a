#ifndef RUNNEL_KERNELS_CPU_SPARSE_FAMILY_H_
#define RUNNEL_KERNELS_CPU_SPARSE_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterSparseFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// SparseCross in its three forms, and RaggedCross.
void RegisterCrossKernels(KernelRegistry& kernels);

// Arithmetic between a sparse tensor and a dense one.
void RegisterSparseDenseKernels(KernelRegistry& kernels);

// SparseToDense, SparseReshape, SparseReorder, and the filling of empty rows.
void RegisterSparseLayoutKernels(KernelRegistry& kernels);

// Elementwise ops on two sparse tensors, which merge their sorted entries.
void RegisterSparseMergeKernels(KernelRegistry& kernels);

// Sums, maxima and softmax over the entries that a sparse tensor has.
void RegisterSparseReductionKernels(KernelRegistry& kernels);

// The set operations, SetSize and EditDistance.
void RegisterSetKernels(KernelRegistry& kernels);

// Slices, splits and concatenations of sparse tensors.
void RegisterSparseSliceKernels(KernelRegistry& kernels);

// SerializeSparse and DeserializeSparse, for one tensor or many.
void RegisterSparseSerializationKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_FAMILY_H_

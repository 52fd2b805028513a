#ifndef RUNNEL_KERNELS_CPU_DATA_FAMILY_H_
#define RUNNEL_KERNELS_CPU_DATA_FAMILY_H_

namespace runnel {

class KernelRegistry;

// Datasets and their iterators, TensorFlow 1's queues and readers, and summaries.
void RegisterDataFamily(KernelRegistry& kernels);

// Its parts.
void RegisterBatchDatasets(KernelRegistry& kernels);
void RegisterFileDatasets(KernelRegistry& kernels);
void RegisterIteratorKernels(KernelRegistry& kernels);
void RegisterMapDatasets(KernelRegistry& kernels);
void RegisterNestedDatasets(KernelRegistry& kernels);
void RegisterQueueKernels(KernelRegistry& kernels);
void RegisterRandomDatasets(KernelRegistry& kernels);
void RegisterReaderKernels(KernelRegistry& kernels);
void RegisterSequenceDatasets(KernelRegistry& kernels);
void RegisterSourceDatasets(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_FAMILY_H_

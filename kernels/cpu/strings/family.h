#ifndef RUNNEL_KERNELS_CPU_STRINGS_FAMILY_H_
#define RUNNEL_KERNELS_CPU_STRINGS_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterStringsFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// Length, case, stripping, Substr, base64 and StringToNumber.
void RegisterEditKernels(KernelRegistry& kernels);

// StringFormat, AsString and the names of shards.
void RegisterFormatKernels(KernelRegistry& kernels);

// Hash buckets and Fingerprint.
void RegisterHashKernels(KernelRegistry& kernels);

// The joins, and StringNGrams.
void RegisterJoinKernels(KernelRegistry& kernels);

void RegisterRegexKernels(KernelRegistry& kernels);

void RegisterSplitKernels(KernelRegistry& kernels);

void RegisterUnicodeKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_FAMILY_H_

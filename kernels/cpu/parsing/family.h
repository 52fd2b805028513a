#ifndef RUNNEL_KERNELS_CPU_PARSING_FAMILY_H_
#define RUNNEL_KERNELS_CPU_PARSING_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterParsingFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_FAMILY_H_

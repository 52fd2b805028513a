#ifndef RUNNEL_FRAMEWORK_DEVICE_H_
#define RUNNEL_FRAMEWORK_DEVICE_H_

#include <vector>

#include "framework/kernel_registry.h"

namespace runnel {

class Accelerator;
class OpRegistry;
struct Region;

// Changes a region, whose nodes are in topological order, to suit a back end's kernels.
using GraphRewrite = void (*)(Region&, const OpRegistry&);

// Where steps run: the CPU's kernels, the rewrites that kernels ask for, and any accelerator.
struct Device {
  KernelRegistry kernels;
  std::vector<GraphRewrite> rewrites;
  const Accelerator* accelerator = nullptr;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_DEVICE_H_

#ifndef RUNNEL_FRAMEWORK_EXECUTION_DEVICE_H_
#define RUNNEL_FRAMEWORK_EXECUTION_DEVICE_H_

#include <vector>

#include "framework/execution/kernel_registry.h"

namespace runnel {

class Accelerator;
class OpRegistry;
struct Region;

// A GraphRewrite adapts a region, whose nodes are in topological order, to a back end's kernels.
using GraphRewrite = void (*)(Region&, const OpRegistry&);

// A Device is what a session runs on: the CPU's kernels, the graph rewrites that those kernels
// need, and optionally an accelerator.
struct Device {
  KernelRegistry kernels;
  std::vector<GraphRewrite> rewrites;
  const Accelerator* accelerator = nullptr;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_DEVICE_H_

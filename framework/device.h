#ifndef RUNNEL_FRAMEWORK_DEVICE_H_
#define RUNNEL_FRAMEWORK_DEVICE_H_

#include <vector>

#include "framework/allocator.h"
#include "framework/kernel_registry.h"

namespace runnel {

class OpRegistry;
struct Region;

// Changes a region, whose nodes are in topological order, to suit a back end's kernels.
using GraphRewrite = void (*)(Region&, const OpRegistry&);

// Where steps run: a memory, the kernels that work in it, and the rewrites that they ask for.
struct Device {
  Allocator* allocator = &HostAllocator();
  KernelRegistry kernels;
  std::vector<GraphRewrite> rewrites;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_DEVICE_H_

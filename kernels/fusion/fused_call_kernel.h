#ifndef RUNNEL_KERNELS_FUSION_FUSED_CALL_KERNEL_H_
#define RUNNEL_KERNELS_FUSION_FUSED_CALL_KERNEL_H_

#include <functional>
#include <memory>
#include <span>

#include "framework/execution/kernel.h"
#include "framework/graph/graph.h"
#include "kernels/fusion/trace.h"

// The kernel of fused calls (framework/ops/fused_calls.h), which each device completes with its own
// fast paths.
namespace runnel::fusion {

// A Shortcut is a fast path that sets the output of a fused call, for inputs of the shapes that it
// was traced with.
using Shortcut = std::function<absl::Status(std::span<const Tensor* const> inputs, KernelContext&)>;

// A FindShortcut returns null if the device has nothing faster than the definition. The trace that
// it gets always has a shape.
using FindShortcut = std::function<Shortcut(const Node&, const Trace&)>;

// The kernel traces the node's definition whenever the shapes of its inputs change, and calls that
// definition unless `find` has a shortcut. Returns null for a node without a definition.
std::unique_ptr<Kernel> MakeFusedCallKernel(const Node& node, FindShortcut find);

// Runs the node's definition. A shortcut that gives up calls this, before it has set the output.
absl::Status CallDefinition(KernelContext& c);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_FUSED_CALL_KERNEL_H_

#ifndef RUNNEL_API_ENGINE_CUSTOM_OPS_H_
#define RUNNEL_API_ENGINE_CUSTOM_OPS_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/op_def.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Gets the inputs, and the attributes as tensors in the order of their declaration. It must set
// each of `outputs` to a tensor that owns its elements.
using CustomKernel = std::function<absl::Status(
    std::span<const Tensor> inputs, std::span<const Tensor> attributes, std::span<Tensor> outputs)>;

// Adds an op of the host's own, for the graphs that are made afterwards. Runnel_RegisterOp gives
// the notation. Thread-safe.
absl::Status RegisterCustomOp(const std::string& name, std::string_view signature,
                              std::span<const std::string> attributes, CustomKernel kernel);

// The standard ops, and the custom ones so far. The result never changes, and never goes.
const OpRegistry& KnownOps();

// Adds the kernels of all custom ops, present and future.
void RegisterCustomKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_CUSTOM_OPS_H_

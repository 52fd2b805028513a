#ifndef RUNNEL_KERNELS_GPU_GPU_KERNEL_H_
#define RUNNEL_KERNELS_GPU_GPU_KERNEL_H_

#include <functional>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {

// Queues a node's work. Its inputs are in device memory, but for those that set shapes.
using GpuFunction = std::function<absl::Status(KernelContext&, GpuStream&)>;

// Unless `outputs` is kSetByKernel, they are allocated in device memory before `function` runs.
std::unique_ptr<Kernel> MakeGpuKernel(const Node& node, GpuFunction function,
                                      Outputs outputs = Outputs::kAllocated);

// Registers the function for the nodes whose first output has one of `types`.
void AddGpuKernel(KernelRegistry& kernels, std::string_view op, TypeSet types,
                  const GpuFunction& function, Outputs outputs = Outputs::kAllocated);

// The dtypes of Floats, Numbers and NumbersAndBool.
inline constexpr TypeSet kFloatDtypes = {DataType::kFloat32, DataType::kFloat64};
inline constexpr TypeSet kNumberDtypes = kFloatDtypes | kIndexTypes;
inline constexpr TypeSet kNumberAndBoolDtypes = kNumberDtypes | TypeSet{DataType::kBool};
// Placement may leave the factors of a float32 contraction in one of these.
inline constexpr TypeSet kNarrowFloatDtypes = {DataType::kFloat16, DataType::kBfloat16};

// Calls `visit.template operator()<T>()` for the T in the list that is `dtype`, if there is one.
template <typename... Types, typename Visitor>
bool VisitAmong(TypeList<Types...> /*types*/, DataType dtype, Visitor visit) {
  return VisitType<Types...>(dtype, visit);
}

// The index of the op with that name, or -1.
template <typename... Ops>
int64_t IndexOfName(TypeList<Ops...> /*ops*/, std::string_view name) {
  int64_t index = 0;
  return ((name == Ops::kName || ++index == 0) || ...) ? index : -1;
}

// Teams that are large enough to fill the device, as far as `terms` for each item can keep them
// busy.
Grid TeamsFor(int64_t items, int64_t terms, bool items_are_adjacent);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_GPU_KERNEL_H_

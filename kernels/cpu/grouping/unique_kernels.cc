#include <array>
#include <string>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "kernels/cpu/grouping/distinct.h"
#include "kernels/cpu/grouping/family.h"
#include "kernels/cpu/grouping/rows.h"

namespace runnel {

namespace {

// Slices are equal if the numbers of their elements are, so those numbers serve as their names.
absl::StatusOr<Distinct> DistinguishSlices(const Tensor& x, const AxisPlan& plan) {
  const auto [outer, length, inner] = plan;
  Distinct elements = Distinguish(x);
  if (outer == 1 && inner == 1) return elements;
  ASSIGN_OR_RETURN(Tensor names, Tensor::Allocate(DataType::kString, {length}));
  Clear(names);
  for (int64_t at = 0; at < x.size(); at += inner) {
    names.data<std::string>()[at / inner % length].append(
        reinterpret_cast<const char*>(&elements.ids[at]), inner * sizeof(int64_t));
  }
  return Distinguish(names);
}

absl::Status Unique(KernelContext& c) {
  const Tensor& x = c.input(0);
  const int axis = c.plan<int>();
  const AxisPlan plan = AxisPlan::Of(x.shape(), axis);
  ASSIGN_OR_RETURN(const Distinct slices, DistinguishSlices(x, plan));
  Ints rows;
  for (int64_t i = 0; i < plan.outer && x.size() > 0; ++i) {
    for (const int64_t first : slices.firsts) rows.push_back(i * plan.length + first);
  }
  RETURN_IF_ERROR(OutputRows(c, 0, x.View({plan.outer * plan.length, plan.inner}), rows));
  c.output(0).Reshape(x.shape().WithDim(axis, std::ssize(slices.firsts)));
  if (c.num_outputs() > 2) {
    Ints counts(slices.firsts.size());
    for (const int64_t id : slices.ids) ++counts[id];
    RETURN_IF_ERROR(OutputInts(c, 2, counts));
  }
  return OutputInts(c, 1, slices.ids);
}

absl::Status ListDiff(KernelContext& c) {
  const Tensor &x = c.input(0), &y = c.input(1);
  ASSIGN_OR_RETURN(const Tensor both, JoinFlat(x.dtype(), std::array{y, x}));
  const Distinct distinct = Distinguish(both);
  Ints kept;
  for (int64_t i = 0; i < x.size(); ++i) {
    if (distinct.firsts[distinct.ids[y.size() + i]] >= y.size()) kept.push_back(i);
  }
  RETURN_IF_ERROR(OutputRows(c, 0, x, kept));
  return OutputInts(c, 1, kept);
}

}  // namespace

void RegisterUniqueKernels(KernelRegistry& kernels) {
  for (const char* name : {"Unique", "UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2"})
    kernels.Add(name, Unique, Outputs::kSetByKernel, kDistinguishableTypes);
  kernels.Add("ListDiff", ListDiff, Outputs::kSetByKernel, kDistinguishableTypes);
}

}  // namespace runnel

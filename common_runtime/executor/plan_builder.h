#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_PLAN_BUILDER_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_PLAN_BUILDER_H_

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "common_runtime/executor/plan.h"
#include "common_runtime/graph/calls.h"
#include "framework/execution/device.h"
#include "framework/execution/stored_function.h"

namespace runnel {

// Supplies the functions that have no region, and are therefore planned on their first call.
struct LazyCallees {
  std::function<std::shared_ptr<const PlanSource>(const Callee&)> called;
  std::function<std::shared_ptr<const StoredFunction>(const FunctionRef&)> stored;
};

// Orders the nodes of `region`, makes their kernels and assigns their slots. The region must be
// legalized, and outlive the plan. A nested region that cannot be planned is an error only when it
// is called.
absl::StatusOr<std::unique_ptr<Plan>> BuildPlan(const Region& region, const Device& device,
                                                const LazyCallees& lazy);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_PLAN_BUILDER_H_

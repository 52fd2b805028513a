#ifndef RUNNEL_COMPILER_JIT_SPLIT_PLAN_H_
#define RUNNEL_COMPILER_JIT_SPLIT_PLAN_H_

#include <functional>
#include <memory>

#include "common_runtime/executor/plan.h"

namespace runnel::jit {

// Returns what calls a part or a function, or null if it is better left as it is.
using ManagePlan = std::function<std::shared_ptr<const PlanSource>(std::shared_ptr<const Plan>)>;

// Splits a plan that cannot be compiled whole, and returns an equivalent one. `culprit` and the
// steps that can never be compiled stay with the executor. Each stretch between them becomes a call
// of a *part*, which goes to `manage`, as do the functions that a remaining step calls. Without a
// culprit all steps stay.
std::shared_ptr<const Plan> SplitPlan(const std::shared_ptr<const Plan>& plan, const Step* culprit,
                                      const ManagePlan& manage);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_SPLIT_PLAN_H_

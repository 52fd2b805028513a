#ifndef RUNNEL_COMPILER_JIT_SPLIT_PLAN_H_
#define RUNNEL_COMPILER_JIT_SPLIT_PLAN_H_

#include <functional>
#include <memory>

#include "common_runtime/executor/plan.h"

namespace runnel::jit {

// Returns what calls a part or a function, or null if it is better left as it is.
using ManagePlan = std::function<std::shared_ptr<const PlanSource>(std::shared_ptr<const Plan>)>;

// For a plan that cannot be compiled whole: a plan that does the same. `culprit`, and the steps
// that no shapes would make compilable, stay in it, and each stretch between them becomes a call of
// a part. Without a culprit all steps stay. The functions of a step that stays are managed too.
std::shared_ptr<const Plan> SplitPlan(const std::shared_ptr<const Plan>& plan, const Step* culprit,
                                      const ManagePlan& manage);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_SPLIT_PLAN_H_

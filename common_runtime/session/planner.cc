#include "common_runtime/session/planner.h"

#include <utility>

#include "common_runtime/executor/plan_builder.h"
#include "common_runtime/legalize/legalize.h"
#include "common_runtime/passes/pipeline.h"
#include "common_runtime/passes/share_constants.h"
#include "common_runtime/placement/place.h"
#include "common_runtime/session/planned_function.h"
#include "framework/base/errors.h"

namespace runnel {

// A function that is planned on its first call, because the legalizer could not expand it. Most
// such functions are recursive.
class Planner::LazyFunction final : public PlanSource {
 public:
  LazyFunction(Planner& planner, Callee callee) : planner_(planner), callee_(std::move(callee)) {}

  bool Is(const Callee& callee) const {
    return callee.function == callee_.function && callee.argument_types == callee_.argument_types &&
           callee.result_types == callee_.result_types;
  }
  bool keeps_frame() const override { return false; }

  absl::StatusOr<const Plan*> Get() const override {
    const absl::MutexLock lock(planner_.mutex_);
    if (plan_ == nullptr) {
      Draft draft;
      ASSIGN_OR_RETURN(draft.region, InstantiateCallee(planner_.library_, callee_));
      ASSIGN_OR_RETURN(plan_, planner_.PlanRegion(draft, /*variables=*/nullptr, {}));
    }
    return plan_.get();
  }

  // Drops the plan. The plans of recursive functions hold each other, and would otherwise leak.
  void Forget() {
    const absl::MutexLock lock(planner_.mutex_);
    plan_.reset();
  }

 private:
  Planner& planner_;
  const Callee callee_;
  mutable std::unique_ptr<Plan> plan_ ABSL_GUARDED_BY(planner_.mutex_);
};

Planner::Planner(std::unique_ptr<Region> region, FunctionLibrary library,
                 const PlannerOptions& options)
    : options_(options), library_(std::move(library)), draft_{std::move(region)} {}

Planner::~Planner() {
  for (const std::shared_ptr<LazyFunction>& function : lazy_functions_) function->Forget();
}

absl::StatusOr<std::unique_ptr<Planner>> Planner::PlanWhole(std::unique_ptr<Region> region,
                                                            FunctionLibrary library,
                                                            const PlannerOptions& options) {
  auto planner = std::make_unique<Planner>(std::move(region), std::move(library), options);
  RETURN_IF_ERROR(planner->Advance({}).status());
  return planner;
}

absl::StatusOr<bool> Planner::Advance(const RunLimits& limits) {
  const absl::MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(plan_, PlanRegion(draft_, options_.variables, limits));
  return plan_ != nullptr;
}

absl::StatusOr<std::unique_ptr<Plan>> Planner::PlanRegion(Draft& draft, VariableTable* variables,
                                                          const RunLimits& limits) {
  Region& region = *draft.region;
  if (!std::exchange(draft.is_legalized, true)) {
    Legalizer(library_, /*inline_calls=*/options_.optimize).Run(region);
    if (!limits.Check().ok()) return nullptr;
  }
  RETURN_IF_ERROR(region.status);
  if (MayWriteThroughIterator(region, library_)) variables = nullptr;
  bool has_paused = false;
  const PassContext context = {library_.ops(), *options_.device, variables,
                               [&] { return has_paused = has_paused || !limits.Check().ok(); },
                               options_.weights};
  while (options_.optimize && draft.stages_done < OptimizerStages().size()) {
    OptimizerStages()[draft.stages_done](region, context);
    if (!has_paused) ++draft.stages_done;
    if (context.should_pause()) return nullptr;
  }
  Place(region, *options_.device, library_.ops());
  if (options_.weights != nullptr) ShareConstants(region, *options_.weights);
  const auto lazy = [&](const Callee& callee) -> std::shared_ptr<const PlanSource> {
    mutex_.AssertHeld();
    for (const std::shared_ptr<LazyFunction>& function : lazy_functions_) {
      if (function->Is(callee)) return function;
    }
    return lazy_functions_.emplace_back(std::make_shared<LazyFunction>(*this, callee));
  };
  const auto store = [&](const FunctionRef& function) {
    mutex_.AssertHeld();
    return StoreFunction(function, library_, options_);
  };
  ASSIGN_OR_RETURN(std::unique_ptr<Plan> plan, BuildPlan(region, *options_.device, {lazy, store}));
  regions_.push_back(std::move(draft.region));
  return plan;
}

}  // namespace runnel

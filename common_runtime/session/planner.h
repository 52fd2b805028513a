#ifndef RUNNEL_COMMON_RUNTIME_SESSION_PLANNER_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_PLANNER_H_

#include <map>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/executor/plan.h"
#include "common_runtime/graph/calls.h"
#include "framework/execution/device.h"
#include "framework/execution/run_context.h"
#include "framework/execution/variable.h"
#include "framework/graph/function.h"

namespace runnel {

struct PlannerOptions {
  const Device* device = nullptr;
  bool optimize = true;
  // If this table is given, the variables that a region only reads become constants.
  VariableTable* variables = nullptr;
  // If this store is given, the plan shares its weights with the other plans that use it.
  WeightStore* weights = nullptr;
};

// Turns one region into a plan: it legalizes, optimizes and places the region, and then orders its
// steps. The planner owns the regions and functions that the plan refers to, so it must outlive
// every run of the plan.
class Planner {
 public:
  // Plans the whole region, however long that takes.
  static absl::StatusOr<std::unique_ptr<Planner>> PlanWhole(std::unique_ptr<Region> region,
                                                            FunctionLibrary library,
                                                            const PlannerOptions& options);

  // The planner has no plan until Advance has made it.
  Planner(std::unique_ptr<Region> region, FunctionLibrary library, const PlannerOptions& options);
  ~Planner();

  // Returns true once the plan is made, or false if `limits` stop the work first, in which case the
  // next call resumes it. Each call makes progress, so that a timeout that is shorter than planning
  // fails a few runs and not all of them.
  absl::StatusOr<bool> Advance(const RunLimits& limits);

  const Plan& plan() const { return *plan_; }

 private:
  class LazyFunction;

  // A region whose planning has begun, and how far that has come.
  struct Draft {
    std::unique_ptr<Region> region;
    bool is_legalized = false;
    size_t stages_done = 0;
  };

  // Returns null if `limits` stop the planning, and `draft` then records where to resume.
  absl::StatusOr<std::unique_ptr<Plan>> PlanRegion(Draft& draft, VariableTable* variables,
                                                   const RunLimits& limits)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const PlannerOptions options_;
  // A recursive function is planned on its first call, so concurrent runs may need to plan.
  absl::Mutex mutex_;
  FunctionLibrary library_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::unique_ptr<Region>> regions_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::shared_ptr<LazyFunction>> lazy_functions_ ABSL_GUARDED_BY(mutex_);
  Draft draft_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_PLANNER_H_

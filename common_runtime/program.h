#ifndef RUNNEL_COMMON_RUNTIME_PROGRAM_H_
#define RUNNEL_COMMON_RUNTIME_PROGRAM_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "common_runtime/executor/plan.h"
#include "common_runtime/graph/calls.h"
#include "framework/device.h"
#include "framework/function.h"
#include "framework/variable.h"

namespace runnel {

struct CompileOptions {
  const Device* device = nullptr;
  bool optimize = true;
  // If not null, the variables that a region only reads become constants.
  VariableTable* variables = nullptr;
};

// Legalizes `region` and, if the options say so, optimizes it.
void Prepare(Region& region, FunctionLibrary& library, const CompileOptions& options);

// A region made ready to run, with all that its plan refers to.
class Program {
 public:
  static absl::StatusOr<std::unique_ptr<Program>> Compile(std::unique_ptr<Region> region,
                                                          FunctionLibrary library,
                                                          const CompileOptions& options);
  ~Program();

  const Plan& plan() const { return *plan_; }

 private:
  class LazyFunction;

  Program(FunctionLibrary library, const CompileOptions& options);
  absl::StatusOr<std::unique_ptr<Plan>> PlanRegion(std::unique_ptr<Region> region,
                                                   const CompileOptions& options);

  const CompileOptions options_;
  std::mutex mutex_;  // Guards the next three once runs have begun.
  FunctionLibrary library_;
  std::vector<std::unique_ptr<Region>> regions_;
  std::vector<std::shared_ptr<LazyFunction>> lazy_functions_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PROGRAM_H_

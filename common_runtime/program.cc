#include "common_runtime/program.h"

#include <utility>

#include "common_runtime/executor/plan_builder.h"
#include "common_runtime/legalize/legalize.h"
#include "common_runtime/passes/pipeline.h"
#include "common_runtime/placement/place.h"
#include "framework/errors.h"

namespace runnel {

// A function that is planned when it is first called: a recursive one, above all.
class Program::LazyFunction final : public PlanSource {
 public:
  LazyFunction(Program& program, Callee callee) : program_(program), callee_(std::move(callee)) {}

  bool Is(const Callee& callee) const {
    return callee.function == callee_.function && callee.argument_types == callee_.argument_types &&
           callee.result_types == callee_.result_types;
  }
  bool keeps_frame() const override { return false; }

  absl::StatusOr<const Plan*> Get() const override {
    const std::lock_guard lock(program_.mutex_);
    if (plan_ == nullptr) {
      ASSIGN_OR_RETURN(std::unique_ptr<Region> region,
                       InstantiateCallee(program_.library_, callee_));
      ASSIGN_OR_RETURN(plan_, program_.PlanRegion(std::move(region), {program_.options_.device,
                                                                      program_.options_.optimize}));
    }
    return plan_.get();
  }

  // Plans of recursive functions hold each other.
  void Forget() { plan_.reset(); }

 private:
  Program& program_;
  const Callee callee_;
  mutable std::unique_ptr<Plan> plan_;
};

void Prepare(Region& region, FunctionLibrary& library, const CompileOptions& options) {
  Legalizer(library, /*inline_calls=*/options.optimize).Run(region);
  if (options.optimize) Optimize(region, {library.ops(), *options.device, options.variables});
}

Program::Program(FunctionLibrary library, const CompileOptions& options)
    : options_(options), library_(std::move(library)) {}

Program::~Program() {
  for (const std::shared_ptr<LazyFunction>& function : lazy_functions_) function->Forget();
}

absl::StatusOr<std::unique_ptr<Program>> Program::Compile(std::unique_ptr<Region> region,
                                                          FunctionLibrary library,
                                                          const CompileOptions& options) {
  std::unique_ptr<Program> program(new Program(std::move(library), options));
  ASSIGN_OR_RETURN(program->plan_, program->PlanRegion(std::move(region), options));
  return program;
}

absl::StatusOr<std::unique_ptr<Plan>> Program::PlanRegion(std::unique_ptr<Region> region,
                                                          const CompileOptions& options) {
  Prepare(*region, library_, options);
  Place(*region, *options.device, library_.ops());
  const auto lazy = [&](const Callee& callee) -> std::shared_ptr<const PlanSource> {
    for (const std::shared_ptr<LazyFunction>& function : lazy_functions_) {
      if (function->Is(callee)) return function;
    }
    return lazy_functions_.emplace_back(std::make_shared<LazyFunction>(*this, callee));
  };
  ASSIGN_OR_RETURN(std::unique_ptr<Plan> plan, BuildPlan(*region, *options.device, lazy));
  regions_.push_back(std::move(region));
  return plan;
}

}  // namespace runnel

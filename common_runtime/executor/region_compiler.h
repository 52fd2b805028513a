#ifndef RUNNEL_COMMON_RUNTIME_EXECUTOR_REGION_COMPILER_H_
#define RUNNEL_COMMON_RUNTIME_EXECUTOR_REGION_COMPILER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "common_runtime/executor/plan.h"

namespace runnel {

class Budget;
class CodeCache;

// A plan that a compiler has taken charge of. Its runners start on the executor, and switch to
// native code when they can.
class ManagedPlan : public PlanSource {
 public:
  enum class Detail : uint8_t {
    kSummary,
    kIr,
    kSchedule,
    kAssembly,
    kGraphviz,
    kGpuSchedule,
    kPtx
  };

  // Compiles for arguments like these, and runs nothing. Any part whose shapes only a run can tell
  // is compiled when it is first reached.
  virtual absl::Status Prepare(RunContext& run, std::span<const Tensor> arguments) const = 0;
  // Does the work of Prepare in short steps. Returns a function that runs one step, and says
  // whether more follow.
  virtual std::function<bool()> PrepareInSteps(RunContext& run,
                                               std::span<const Tensor> arguments) const = 0;
  // Describes what has been compiled so far, and why the rest has not.
  virtual std::string Explain(Detail detail) const = 0;
  // How often this plan, or a part of it, has been compiled.
  virtual int compiles() const = 0;
  // The size of the machine code that the plan holds for the CPU.
  virtual size_t code_bytes() const = 0;
};

// The interface through which a session reaches a compiler, so that this layer need not depend on
// one. Implementations are thread-safe.
class RegionCompiler {
 public:
  // What the session offers a plan's code.
  struct Resources {
    // At most this many threads work on one run.
    int threads = 1;
    // The accelerator is null unless the plan is placed on it, and lasts as long as the managed
    // plan.
    const Accelerator* accelerator = nullptr;
    std::shared_ptr<Budget> budget = nullptr;  // Code and its packed weights count against it.
    std::shared_ptr<CodeCache> cache = nullptr;
  };

  virtual ~RegionCompiler() = default;

  // Takes charge of `plan`, or returns null if compiling it would gain nothing.
  virtual std::shared_ptr<const ManagedPlan> Manage(std::shared_ptr<const Plan> plan,
                                                    const Resources& resources) const = 0;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_EXECUTOR_REGION_COMPILER_H_

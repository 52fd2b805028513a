#ifndef RUNNEL_COMPILER_JIT_KERNEL_LIBRARY_H_
#define RUNNEL_COMPILER_JIT_KERNEL_LIBRARY_H_

#include <memory>
#include <span>
#include <vector>

#include "common_runtime/executor/plan.h"
#include "compiler/ir/library.h"

namespace runnel::jit {

// Serves library calls with the executor's kernels, and so with the weights that those have packed.
// One thread uses it at a time.
class KernelLibrary final : public ir::Library {
 public:
  explicit KernelLibrary(std::span<const Step* const> steps);
  ~KernelLibrary() override;

  void set_run(RunContext& run) { run_ = &run; }
  absl::Status Call(int callee, std::span<Tensor> operands, std::span<Tensor> results) override;

 private:
  struct Callee;

  std::vector<std::unique_ptr<Callee>> callees_;
  RunContext* run_ = nullptr;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_KERNEL_LIBRARY_H_

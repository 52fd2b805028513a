#ifndef RUNNEL_COMPILER_JIT_KERNEL_LIBRARY_H_
#define RUNNEL_COMPILER_JIT_KERNEL_LIBRARY_H_

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "common_runtime/executor/plan.h"
#include "compiler/ir/library.h"
#include "framework/execution/variable.h"

namespace runnel::jit {

// Serves library calls with the executor's kernels, and so with the weights that those have packed.
// One thread uses it at a time.
class KernelLibrary final : public ir::Library {
 public:
  // `steps` and `rereads` are the `callees` and `rereads` of a lowering::Lowered.
  KernelLibrary(std::span<const Step* const> steps, std::map<int, size_t> rereads);
  ~KernelLibrary() override;

  // Bind must precede each call of the code. `variables` are the region's.
  void Bind(RunContext& run, std::span<Variable* const> variables) {
    run_ = &run;
    variables_ = variables;
  }
  absl::Status Call(int callee, std::span<Tensor> operands, std::span<Tensor> results) override;

 private:
  struct Callee;

  std::vector<std::unique_ptr<Callee>> callees_;
  std::map<int, size_t> rereads_;
  RunContext* run_ = nullptr;
  std::span<Variable* const> variables_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_KERNEL_LIBRARY_H_

#ifndef RUNNEL_COMPILER_JIT_VARIABLE_SNAPSHOT_H_
#define RUNNEL_COMPILER_JIT_VARIABLE_SNAPSHOT_H_

#include <memory>
#include <span>
#include <vector>

#include "compiler/lowering/variables.h"
#include "framework/run_context.h"
#include "framework/variable.h"

namespace runnel::jit {

// The variables of one compiled call. The code works on their values as they were at its start,
// unless it rereads them, and what it writes takes effect at its end, all at once or not at all.
class VariableSnapshot {
 public:
  explicit VariableSnapshot(std::span<const lowering::VariableSource> sources)
      : sources_(sources), named_(sources.size()) {}

  // Returns the arguments, and then each variable's value if it has one. Returns nothing if two
  // handles lead to one variable.
  std::optional<std::span<const Tensor>> Take(RunContext& run, std::span<const Tensor> arguments);
  // Gives the variables at `written` these values, or returns ABORTED if another run has changed
  // one since.
  absl::Status Commit(std::span<const size_t> written, std::span<Tensor> values);
  // Whether no other run has written any of the variables since.
  bool IsCurrent() const;
  // Lets go of the values, so that the executor may update them in place. The memory of one that
  // Commit has replaced goes to `buffers`, for the next call's new value.
  void Drop(BufferPool& buffers);

  // Null for a handle that leads to no variable.
  std::span<Variable* const> variables() const { return variables_; }

 private:
  std::span<const lowering::VariableSource> sources_;
  std::vector<std::shared_ptr<Variable>> named_;
  std::vector<Variable*> variables_;
  std::vector<Tensor> tensors_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_VARIABLE_SNAPSHOT_H_

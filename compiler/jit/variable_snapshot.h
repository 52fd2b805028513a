#ifndef RUNNEL_COMPILER_JIT_VARIABLE_SNAPSHOT_H_
#define RUNNEL_COMPILER_JIT_VARIABLE_SNAPSHOT_H_

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "compiler/lowering/variables.h"
#include "framework/execution/accelerator.h"
#include "framework/execution/run_context.h"
#include "framework/execution/variable.h"

namespace runnel::jit {

// The variables of one compiled call. The code works on their values as they were at its start,
// unless it rereads them, and what it writes takes effect at its end, all at once or not at all.
class VariableSnapshot {
 public:
  // For code on an `accelerator`, values that lie in its memory stay there.
  explicit VariableSnapshot(std::span<const lowering::VariableSource> sources,
                            const Accelerator* accelerator = nullptr)
      : sources_(sources), accelerator_(accelerator), named_(sources.size()) {}

  // Returns the arguments, and then each variable's value if it has one, for a signature to look
  // at. Returns nothing if two handles lead to one variable.
  std::optional<std::span<const Tensor>> Take(RunContext& run, std::span<const Tensor> arguments);
  // Returns the tensors that Take found, for the code to read.
  std::span<const Tensor> tensors() const { return taken_; }
  // Gives the variables at `written` these values, or returns ABORTED if another run has changed
  // one since.
  absl::Status Commit(std::span<const size_t> written, std::span<Tensor> values);
  // Whether no other run has written any of the variables since.
  bool IsCurrent() const;
  // Lets go of the values, so that the executor may update them in place. The memory of one that
  // Commit has replaced goes to `buffers`, for the next call's new value.
  void Drop(BufferPool& buffers);

  // Returns the function that fetches a value which has stayed on the accelerator.
  const Variable::Download& download() const { return download_; }
  // An entry is null if its handle leads to no variable.
  std::span<Variable* const> variables() const { return variables_; }

 private:
  std::span<const lowering::VariableSource> sources_;
  const Accelerator* accelerator_;
  Variable::Download download_;
  std::vector<std::shared_ptr<Variable>> named_;
  std::vector<Variable*> variables_;
  std::vector<Tensor> tensors_, stand_ins_;
  std::span<const Tensor> taken_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_VARIABLE_SNAPSHOT_H_

#ifndef RUNNEL_COMPILER_IR_LIBRARY_H_
#define RUNNEL_COMPILER_IR_LIBRARY_H_

#include <span>

#include "absl/status/status.h"
#include "framework/tensor/tensor.h"

namespace runnel::ir {

// Serves the `library_call` instructions, by which compiled code leaves an op to one of the
// executor's kernels.
class Library {
 public:
  virtual ~Library() = default;

  // `results` are allocated, and share no memory with `operands`.
  virtual absl::Status Call(int callee, std::span<Tensor> operands, std::span<Tensor> results) = 0;
};

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_LIBRARY_H_

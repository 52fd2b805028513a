// Interprets a module. This is the reference that tests hold generated code to, so it is plain and
// slow, and checks every position that it touches. A failed check is INVALID_ARGUMENT, and an
// access out of bounds is INTERNAL.

#ifndef RUNNEL_COMPILER_IR_EVALUATOR_H_
#define RUNNEL_COMPILER_IR_EVALUATOR_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/library.h"

namespace runnel::ir {

// A failed check is INVALID_ARGUMENT, and an access out of bounds INTERNAL.
absl::StatusOr<std::vector<Tensor>> Evaluate(const Module& module, std::span<const int64_t> symbols,
                                             std::span<const Tensor> arguments,
                                             Library* library = nullptr);

// Interprets one instruction, which must have one result, no blocks and no effects.
absl::StatusOr<Tensor> EvaluateInstruction(const Instruction& instruction,
                                           std::span<const Tensor> operands,
                                           std::span<const int64_t> symbols = {});

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_EVALUATOR_H_

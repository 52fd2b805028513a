#ifndef RUNNEL_COMPILER_PASSES_REWRITE_H_
#define RUNNEL_COMPILER_PASSES_REWRITE_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/ir.h"

namespace runnel::ir {

// Returns the values that replace the instruction's results, or nothing to keep the instruction.
// The builder inserts before the instruction.
using Replacer = absl::FunctionRef<std::optional<Values>(Instruction&, Builder&)>;

// Applies `replacer` to every instruction in order, each after those that are nested in it. Returns
// whether it replaced any.
bool Rewrite(Block& block, Replacer replacer);

// Makes everything in `block` use `to` in place of `from`.
void ReplaceUses(Block& block, const Value* from, Value* to);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_REWRITE_H_

#ifndef RUNNEL_COMPILER_LOWERING_KNOWN_VALUES_H_
#define RUNNEL_COMPILER_LOWERING_KNOWN_VALUES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/lowering/assumptions.h"
#include "compiler/lowering/signature.h"

namespace runnel::lowering {

// What is known of one integer: `offset`, plus an element of `source` if that is not null.
struct Term {
  const ir::Value* source = nullptr;
  int64_t element = 0;
  ir::Dim offset = 0;
};

using Terms = std::vector<Term>;

// Works out the elements of the small arrays that set shapes, by following the instructions that
// make them.
class KnownValues {
 public:
  explicit KnownValues(Assumptions& assumptions) : assume_(assumptions) {}

  void AddArgument(const ir::Value* parameter, Signature::Argument& argument) {
    arguments_[parameter] = &argument;
  }

  // Records that `value` equals `same` wherever it is read.
  void AddAlias(const ir::Value* value, const ir::Value* same) { aliases_[value] = same; }

  // Returns what is known of each element without looking at the arguments' elements. The result is
  // empty unless `value` is small.
  Terms Peek(const ir::Value* value) { return Analyze(value, false, 0); }
  // Integers and Constant return the elements of `value`. If those depend on an argument's
  // elements, they narrow the signature to match. Constant takes any dtype, and pins every symbol
  // involved.
  std::optional<ir::Dims> Integers(const ir::Value* value);
  std::optional<Tensor> Constant(const ir::Value* value) { return Compute(value, 0); }

 private:
  Terms Analyze(const ir::Value* value, bool specializes, int depth);
  Terms Derive(const ir::Value* value, bool specializes, int depth);
  std::optional<Term> Combine(ir::Opcode opcode, const Terms& operands);
  std::optional<Tensor> Compute(const ir::Value* value, int depth);
  std::optional<Tensor> ComputeArgument(const ir::Value* parameter);

  Assumptions& assume_;
  std::unordered_map<const ir::Value*, Signature::Argument*> arguments_;
  std::unordered_map<const ir::Value*, const ir::Value*> aliases_;
  std::map<std::pair<const ir::Value*, bool>, Terms> terms_;
  std::unordered_map<const ir::Value*, std::optional<Tensor>> constants_;
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_KNOWN_VALUES_H_

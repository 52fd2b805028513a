#ifndef RUNNEL_COMPILER_IR_BUILDER_H_
#define RUNNEL_COMPILER_IR_BUILDER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/ir/ir.h"

namespace runnel::ir {

// One coordinate of a view or update that is known only at run time. `value` is a scalar, or has
// an element for each that is read or written.
struct Index {
  Value* value;
  Dim scale;
};

// Appends instructions to a block, and infers their types. The builder checks nothing, so run
// Verify on the result.
class Builder {
 public:
  explicit Builder(Block& block) : block_(&block) {}

  Value* Constant(Tensor literal);
  Value* Scalar(DataType dtype, double value);
  Value* Integer(DataType dtype, const Dim& value);
  Value* Undefined(Type type);
  Value* Iota(Type type, Layout layout);

  // Applies an elementwise opcode. The operands are scalars, or have the same dimensions.
  Value* Apply(Opcode opcode, Values operands);
  Value* Convert(Value* x, DataType dtype);

  Value* View(Value* x, Dims dims, Layout layout, std::span<const Index> indices = {});
  Value* Reshape(Value* x, Dims dims);
  Value* Splat(Value* scalar, Dims dims);
  // Returns `x` with the elements of `y` written, or combined, at the places that a view would
  // read.
  Value* Update(Value* x, Value* y, Layout layout, std::span<const Index> indices = {},
                std::optional<Opcode> combiner = {});

  // Reduces the last `axes` axes.
  Value* Reduce(Opcode combiner, Value* x, size_t axes);
  Value* Dot(Value* a, Value* b);
  void Check(Value* condition, std::string message);

  Instruction& Add(Opcode opcode, Values operands, const std::vector<Type>& results,
                   Attributes attributes = {});
  void Append(std::unique_ptr<Instruction> instruction);
  // Appends to `block` while `fill` runs.
  void Within(Block& block, absl::FunctionRef<void()> fill);

 private:
  Block* block_;
};

// Returns the dtype of a matmul's result. Only a GPU's code has 16-bit operands, which it sums in
// float32.
DataType DtypeOfSums(DataType factors);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_BUILDER_H_

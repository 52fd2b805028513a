#ifndef RUNNEL_COMPILER_LOWERING_LIB_ARRAY_H_
#define RUNNEL_COMPILER_LOWERING_LIB_ARRAY_H_

#include <string>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/ir/ir.h"

namespace runnel::lowering {

using ir::Dim;
using ir::Dims;
using ir::Layout;
using ir::Opcode;

// An IR value together with its builder. The operators append instructions, so that lowerings read
// like formulas.
class Array {
 public:
  Array() = default;
  Array(ir::Builder& builder, ir::Value* value) : builder_(&builder), value_(value) {}

  bool has_value() const { return value_ != nullptr; }
  ir::Builder& builder() const { return *builder_; }
  ir::Value* value() const { return value_; }
  DataType dtype() const { return value_->type.dtype; }
  const Dims& dims() const { return value_->type.dims; }
  size_t rank() const { return dims().size(); }
  Dim size() const { return value_->type.size(); }
  bool is_integral() const { return kIntegerTypes.contains(dtype()); }

  // Number and Integer return a scalar of this array's dtype.
  Array Number(double number) const { return {*builder_, builder_->Scalar(dtype(), number)}; }
  Array Integer(const Dim& number) const;

 private:
  ir::Builder* builder_ = nullptr;
  ir::Value* value_ = nullptr;
};

using Arrays = std::vector<Array>;

// Here and in the operators, operands are scalars or have the same dimensions.
Array Apply(Opcode opcode, const Arrays& operands);
Array Cast(Array x, DataType dtype);
inline Array Select(Array condition, Array if_true, Array if_false) {
  return Apply(Opcode::kSelect, {condition, if_true, if_false});
}
inline Array Max(Array x, Array y) { return Apply(Opcode::kMax, {x, y}); }
inline Array Min(Array x, Array y) { return Apply(Opcode::kMin, {x, y}); }
inline Array operator-(Array x) { return Apply(Opcode::kNeg, {x}); }
inline Array operator!(Array x) { return Apply(Opcode::kNot, {x}); }

#define RUNNEL_ARRAY_OPERATOR(symbol, ...)                                                    \
  inline Array operator symbol(Array x, Array y) { return Apply(__VA_ARGS__); }               \
  inline Array operator symbol(Array x, double y) { return operator symbol(x, x.Number(y)); } \
  inline Array operator symbol(double x, Array y) { return operator symbol(y.Number(x), y); }
RUNNEL_ARRAY_OPERATOR(+, Opcode::kAdd, {x, y})
RUNNEL_ARRAY_OPERATOR(-, Opcode::kSub, {x, y})
RUNNEL_ARRAY_OPERATOR(*, Opcode::kMul, {x, y})
RUNNEL_ARRAY_OPERATOR(/, Opcode::kDiv, {x, y})
RUNNEL_ARRAY_OPERATOR(%, Opcode::kRem, {x, y})
RUNNEL_ARRAY_OPERATOR(&, Opcode::kAnd, {x, y})
RUNNEL_ARRAY_OPERATOR(|, Opcode::kOr, {x, y})
RUNNEL_ARRAY_OPERATOR(==, Opcode::kEqual, {x, y})
RUNNEL_ARRAY_OPERATOR(!=, Opcode::kNotEqual, {x, y})
RUNNEL_ARRAY_OPERATOR(<, Opcode::kLess, {x, y})
RUNNEL_ARRAY_OPERATOR(<=, Opcode::kLessEqual, {x, y})
RUNNEL_ARRAY_OPERATOR(>, Opcode::kLess, {y, x})
RUNNEL_ARRAY_OPERATOR(>=, Opcode::kLessEqual, {y, x})
#undef RUNNEL_ARRAY_OPERATOR

// Ends the call with `message` unless every element of `condition` is true.
void Check(Array condition, std::string message);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_ARRAY_H_

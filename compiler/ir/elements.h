// Evaluates the elementwise opcodes on single elements, with the arithmetic of the CPU's kernels.

#ifndef RUNNEL_COMPILER_IR_ELEMENTS_H_
#define RUNNEL_COMPILER_IR_ELEMENTS_H_

#include <cstdint>
#include <span>

#include "compiler/ir/opcode.h"
#include "framework/tensor/tensor.h"

namespace runnel::ir {

// Calls `visit.template operator()<T>()` with the C++ type of `dtype`, which is one of kValueTypes.
// A 16-bit float is visited as the uint16_t that holds its bits.
template <typename Visitor>
void VisitValueType(DataType dtype, Visitor&& visit) {
  if (VisitType<float, double, bool>(dtype, visit) || VisitIntegerType(dtype, visit)) return;
  if (kFloatTypes.contains(dtype)) visit.template operator()<uint16_t>();
}

Tensor ScalarOf(DataType dtype, double value);
Tensor ScalarOf(DataType dtype, int64_t value);
// Returns the result of reducing no elements with `combiner`.
Tensor IdentityOf(Opcode combiner, DataType dtype);
// Returns an element of a tensor of any of kValueTypes, converted to double.
double RealAt(const Tensor& tensor, int64_t index);

struct Element {
  const Tensor* tensor;
  int64_t index;
};

// Sets element `index` of `result`, which may also be an operand.
void ApplyToElements(Opcode opcode, std::span<const Element> operands, Tensor& result,
                     int64_t index);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_ELEMENTS_H_

#include "compiler/lowering/lib/array.h"

#include <utility>

namespace runnel::lowering {

Array Array::Integer(const Dim& number) const {
  const DataType counted = kIndexTypes.contains(dtype()) ? dtype() : DataType::kInt64;
  return Cast({*builder_, builder_->Integer(counted, number)}, dtype());
}

Array Apply(Opcode opcode, const Arrays& operands) {
  ir::Values values;
  for (const Array& operand : operands) values.push_back(operand.value());
  return {operands[0].builder(), operands[0].builder().Apply(opcode, std::move(values))};
}

Array Cast(Array x, DataType dtype) { return {x.builder(), x.builder().Convert(x.value(), dtype)}; }

void Check(Array condition, std::string message) {
  ir::Builder& b = condition.builder();
  b.Check(condition.rank() == 0 ? condition.value()
                                : b.Reduce(Opcode::kAnd, condition.value(), condition.rank()),
          std::move(message));
}

}  // namespace runnel::lowering

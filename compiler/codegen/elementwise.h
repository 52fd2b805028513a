#ifndef RUNNEL_COMPILER_CODEGEN_ELEMENTWISE_H_
#define RUNNEL_COMPILER_CODEGEN_ELEMENTWISE_H_

#include <vector>

#include "compiler/codegen/code.h"
#include "compiler/ir/opcode.h"
#include "framework/tensor/tensor.h"

namespace runnel::codegen {

// Emits the first element of `tensor` as a constant.
Code EmitScalar(Function& f, const Tensor& tensor);

Code EmitConvert(Code x, DataType from, DataType to);

// Emits any elementwise opcode but kConvert. `dtype` is that of the last operand.
Code EmitElementwise(ir::Opcode opcode, DataType dtype, const std::vector<Code>& operands);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_ELEMENTWISE_H_

#ifndef RUNNEL_COMPILER_IR_ALIASES_H_
#define RUNNEL_COMPILER_IR_ALIASES_H_

#include <vector>

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Whether the instruction is a view of all its operand's elements in order, so that the two can
// share memory.
bool IsReshape(const Instruction& instruction);
// Returns the array that `value` reshapes, through any number of reshapes, or else `value` itself.
const Value* WithoutReshapes(const Value* value);

// Returns the arrays whose memory the instruction would take over in order to update them in place,
// each as WithoutReshapes gives it. A loop or a conditional takes over what its blocks do.
std::vector<const Value*> ArraysUpdatedBy(const Instruction& instruction);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_ALIASES_H_

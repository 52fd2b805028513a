#ifndef RUNNEL_COMPILER_IR_GRAPHVIZ_H_
#define RUNNEL_COMPILER_IR_GRAPHVIZ_H_

#include <string>

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Returns the module's data flow in Graphviz's language, with a box around each block.
std::string Draw(const Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_GRAPHVIZ_H_

#ifndef RUNNEL_COMPILER_IR_PRINTER_H_
#define RUNNEL_COMPILER_IR_PRINTER_H_

#include <string>

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Returns the module as text, with its values numbered in order. Parse reads the text back, unless
// a constant is so long that it is abridged.
std::string Print(const Module& module);

// Returns one element as text, in the fewest digits that keep its value.
std::string PrintElement(const Tensor& tensor, int64_t index);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_PRINTER_H_

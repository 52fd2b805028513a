#ifndef RUNNEL_COMPILER_PASSES_EXPAND_THIN_MATMULS_H_
#define RUNNEL_COMPILER_PASSES_EXPAND_THIN_MATMULS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// A product's code is vectorized along the columns of its right operand. Where those are too few,
// or lie apart in memory and are read only once or twice, a sum of elementwise products is faster.
bool ExpandThinMatMuls(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_EXPAND_THIN_MATMULS_H_

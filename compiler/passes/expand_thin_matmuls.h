#ifndef RUNNEL_COMPILER_PASSES_EXPAND_THIN_MATMULS_H_
#define RUNNEL_COMPILER_PASSES_EXPAND_THIN_MATMULS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Replaces thin matmuls by an elementwise multiplication and a sum. A matmul's code is vectorized
// along the columns of its right operand, so the sum is faster where those are too few, or lie
// apart in memory and are read only once or twice.
bool ExpandThinMatMuls(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_EXPAND_THIN_MATMULS_H_

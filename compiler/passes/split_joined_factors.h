#ifndef RUNNEL_COMPILER_PASSES_SPLIT_JOINED_FACTORS_H_
#define RUNNEL_COMPILER_PASSES_SPLIT_JOINED_FACTORS_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Multiplies a few rows by each part of a concatenation instead of by the whole, which then need
// not be made. A decoder's attention thus reads its cache in place, beside the new key and value.
bool SplitJoinedFactors(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_SPLIT_JOINED_FACTORS_H_

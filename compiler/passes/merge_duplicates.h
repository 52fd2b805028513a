#ifndef RUNNEL_COMPILER_PASSES_MERGE_DUPLICATES_H_
#define RUNNEL_COMPILER_PASSES_MERGE_DUPLICATES_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Replaces an instruction by an earlier one in scope that does the same.
bool MergeDuplicates(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_MERGE_DUPLICATES_H_

#ifndef RUNNEL_COMPILER_PASSES_MERGE_DUPLICATES_H_
#define RUNNEL_COMPILER_PASSES_MERGE_DUPLICATES_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Eliminates common subexpressions: an instruction is replaced by an earlier, equal one in scope.
bool MergeDuplicates(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_MERGE_DUPLICATES_H_

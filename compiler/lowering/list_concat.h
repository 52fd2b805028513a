#ifndef RUNNEL_COMPILER_LOWERING_LIST_CONCAT_H_
#define RUNNEL_COMPILER_LOWERING_LIST_CONCAT_H_

#include "absl/status/status.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// The rule of TensorListConcat and TensorListConcatV2, which join a list's elements on their first
// axis. An element that is not set counts as zeros, if something gives its length.
absl::Status ConcatList(Op& op);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIST_CONCAT_H_

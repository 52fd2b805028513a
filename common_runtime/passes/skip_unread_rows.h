#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SKIP_UNREAD_ROWS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SKIP_UNREAD_ROWS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Moves a slice of one row ahead of the dense layers, normalizations and activations that lead to
// it, since they treat each row by itself. A classifier gains from this, as it reads only the first
// or the last token of its final layer. Nested regions are rewritten too.
void SkipUnreadRows(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SKIP_UNREAD_ROWS_H_

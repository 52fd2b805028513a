#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SKIP_UNREAD_ROWS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SKIP_UNREAD_ROWS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// A classifier reads only the first or the last token of its final layer. This slices that row out
// before the dense layers, normalizations and activations that lead there, since they treat each
// row by itself. The region and those nested in it are all rewritten.
void SkipUnreadRows(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SKIP_UNREAD_ROWS_H_

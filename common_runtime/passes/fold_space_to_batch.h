#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SPACE_TO_BATCH_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SPACE_TO_BATCH_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Turns SpaceToBatchND, a convolution and BatchToSpaceND, which is how exporters spell a dilated
// convolution, back into one, in `region` and all below it. The image's size must be known, since
// only then is it certain that the original would not have failed.
void FoldSpaceToBatch(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SPACE_TO_BATCH_H_

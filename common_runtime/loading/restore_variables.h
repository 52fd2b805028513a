#ifndef RUNNEL_COMMON_RUNTIME_LOADING_RESTORE_VARIABLES_H_
#define RUNNEL_COMMON_RUNTIME_LOADING_RESTORE_VARIABLES_H_

#include "absl/status/status.h"
#include "common_runtime/formats/saved_model.h"
#include "common_runtime/session/session.h"

namespace runnel {

// Restores the variables that Python's loader would restore but the graph's restore op misses. A
// graph without a saver misses all of them. For a Keras 3 model in a tf.Module, the op writes to
// copies of the variables that the signatures use. Any restore op must have run already.
absl::Status RestoreRemainingVariables(Session& session, const MetaGraph& meta);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LOADING_RESTORE_VARIABLES_H_

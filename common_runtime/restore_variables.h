#ifndef RUNNEL_COMMON_RUNTIME_RESTORE_VARIABLES_H_
#define RUNNEL_COMMON_RUNTIME_RESTORE_VARIABLES_H_

#include "absl/status/status.h"
#include "common_runtime/formats/saved_model.h"
#include "common_runtime/session.h"

namespace runnel {

// Gives values to the variables that Python's loader restores and the graph's restore op does not:
// all those of a graph that has no saver, and those that signatures use while the op writes to
// copies of them, as it does for a Keras 3 model in a tf.Module. The op must have run already.
absl::Status RestoreRemainingVariables(Session& session, const MetaGraph& meta);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_RESTORE_VARIABLES_H_

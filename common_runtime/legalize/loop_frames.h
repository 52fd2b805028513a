#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_LOOP_FRAMES_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_LOOP_FRAMES_H_

#include "absl/status/statusor.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Turns TensorFlow 1 loops (Enter, Merge, Switch, NextIteration, Exit) into While nodes, whose
// functions it adds to `library`. Returns whether there were any.
absl::StatusOr<bool> ConvertLoopFrames(Region& region, FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_LOOP_FRAMES_H_

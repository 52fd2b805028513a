#ifndef RUNNEL_COMMON_RUNTIME_INSPECTION_EXTRACT_H_
#define RUNNEL_COMMON_RUNTIME_INSPECTION_EXTRACT_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/formats/saved_model.h"
#include "common_runtime/session/session.h"

namespace runnel {

// A part of a model as a graph that stands alone.
struct Extract {
  GraphDef graph;
  // This is the signature that was asked for, with its tensors' names in `graph`.
  Signature signature;
};

// Cuts the session's graph at a signature's tensors, and makes constants of the variables. The
// result uses only TensorFlow's own ops. A node whose first output is an input or output keeps its
// name, and so does any node with outputs among those that were asked for. It is an error for the
// part to change a variable.
absl::StatusOr<Extract> ExtractGraph(Session& session, const Signature& signature);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_INSPECTION_EXTRACT_H_

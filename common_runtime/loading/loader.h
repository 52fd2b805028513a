#ifndef RUNNEL_COMMON_RUNTIME_LOADING_LOADER_H_
#define RUNNEL_COMMON_RUNTIME_LOADING_LOADER_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/saved_model.h"
#include "common_runtime/graph/model_graph.h"
#include "common_runtime/session/session.h"

namespace runnel {

// The edges of a signature's inputs or outputs, in the order of their keys.
absl::StatusOr<std::vector<Edge>> FindEdges(const ModelGraph& graph,
                                            const std::map<std::string, TensorInfo>& tensors);

// Opens a session on `graph`, which holds the imported nodes of `meta`, restores the variables,
// and runs the init ops.
absl::StatusOr<std::unique_ptr<Session>> OpenSavedModel(std::shared_ptr<const ModelGraph> graph,
                                                        const MetaGraph& meta,
                                                        const SessionOptions& options,
                                                        const RunLimits& limits = {});

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LOADING_LOADER_H_

#ifndef RUNNEL_COMMON_RUNTIME_LOADER_H_
#define RUNNEL_COMMON_RUNTIME_LOADER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "common_runtime/formats/saved_model.h"
#include "common_runtime/graph/model_graph.h"
#include "common_runtime/session.h"

namespace runnel {

// Opens a session on `graph`, which holds the imported nodes of `meta`, restores the variables,
// and runs the initializer.
absl::StatusOr<std::unique_ptr<Session>> OpenSavedModel(std::shared_ptr<const ModelGraph> graph,
                                                        const MetaGraph& meta,
                                                        const SessionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LOADER_H_

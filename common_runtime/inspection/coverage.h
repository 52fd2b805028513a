#ifndef RUNNEL_COMMON_RUNTIME_INSPECTION_COVERAGE_H_
#define RUNNEL_COMMON_RUNTIME_INSPECTION_COVERAGE_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/graph/model_graph.h"
#include "framework/execution/device.h"

namespace runnel {

// How often a graph uses one op.
struct OpUse {
  int count = 0;
  // The example names one node that has the op.
  std::string example;
};

// Returns the ops that `request` needs, in any branch, and `device` has no kernel for. Where only
// some dtype is lacking, the key is like "Erf for complex64". Other faults of the graph are an
// error.
absl::StatusOr<std::map<std::string, OpUse>> FindMissingOps(const ModelGraph& graph,
                                                            const Request& request,
                                                            const Device& device);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_INSPECTION_COVERAGE_H_

#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_INSTANTIATE_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_INSTANTIATE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Builds the body of a function for the given attribute values, with one argument and result for
// each tensor. Its control results are the function's own, and every node that writes state.
absl::StatusOr<std::unique_ptr<Region>> Instantiate(const FunctionLibrary& library,
                                                    const FunctionRef& reference);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_INSTANTIATE_H_

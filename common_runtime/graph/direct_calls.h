#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_DIRECT_CALLS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_DIRECT_CALLS_H_

#include <vector>

#include "common_runtime/graph/calls.h"
#include "framework/graph/function.h"

namespace runnel {

// Returns the functions that a node of a user's graph calls. Unlike in a legalized region, the
// node's op may itself name a function.
inline std::vector<Callee> CalleesOrFunctionOf(const Node& node, const FunctionLibrary& library) {
  if (library.Find(node.op) == nullptr) return CalleesOf(node);
  return {{{node.op, node.attrs}, node.input_types, node.output_types}};
}

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_DIRECT_CALLS_H_

#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_DIRECT_CALLS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_DIRECT_CALLS_H_

#include <vector>

#include "common_runtime/graph/calls.h"
#include "framework/function.h"

namespace runnel {

// As CalleesOf, for a user's graph, in which a node's op may also be a function.
inline std::vector<Callee> CalleesOrFunctionOf(const Node& node, const FunctionLibrary& library) {
  if (library.Find(node.op) == nullptr) return CalleesOf(node);
  return {{{node.op, node.attrs}, node.input_types, node.output_types}};
}

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_DIRECT_CALLS_H_

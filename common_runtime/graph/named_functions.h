#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_NAMED_FUNCTIONS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_NAMED_FUNCTIONS_H_

#include <string_view>
#include <vector>

#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// The values of a resolved node's function attributes, in the order of its op's definition.
std::vector<FunctionRef> FunctionAttrs(const Node& node);

// Returns the function `name` and all that it refers to, however indirectly. Missing functions are
// left out.
std::vector<const Function*> ReachableFunctions(const FunctionLibrary& library,
                                                std::string_view name);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_NAMED_FUNCTIONS_H_

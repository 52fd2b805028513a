#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FUSED_CALL_BUILDER_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FUSED_CALL_BUILDER_H_

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "common_runtime/passes/pass.h"

namespace runnel {

// Turns `root` into a fused call whose definition is a copy of `nodes`: the root and some of its
// ancestors, in any order. The originals stay for any other consumers. The call inherits their
// control inputs.
void RewriteAsFusedCall(Node& root, std::string_view op, std::vector<Node*> nodes, Region& region,
                        const OpRegistry& ops);

// Returns the inputs that are data, and not axes or shapes, of an op that a fused call may hold.
std::span<const Edge> DataInputs(const Node& node);

// Whether any node in the region, or in those nested in it, is one of `ops`. A pass asks this
// before it pays for inferring shapes.
bool ContainsAny(Region& region, std::initializer_list<std::string_view> ops);

// Visits regions as ForEachRegion does, but skips the definitions of fused calls, which must stay
// as they are.
void ForEachUnfusedRegion(Region& region, absl::FunctionRef<void(Region&)> visit);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FUSED_CALL_BUILDER_H_

#ifndef RUNNEL_COMMON_RUNTIME_PASSES_CALL_BUILDER_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_CALL_BUILDER_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

// These helpers serve the passes that make regions of their own, and nodes that call them.

// Copies into a new region what `results` and `control_results` need, back to `arguments`, which
// must be distinct.
std::unique_ptr<Region> CutRegion(std::string name, std::span<const Edge> arguments,
                                  std::span<const Edge> results,
                                  std::span<Node* const> control_results);

// A region with the dtypes of `model`, whose results stand in for values that nothing will read.
std::unique_ptr<Region> PlaceholderRegion(const Region& model, const OpRegistry& ops);

Node* AddCall(GraphBuilder& builder, std::vector<Edge> operands, std::unique_ptr<Region> callee);
Node* AddIf(GraphBuilder& builder, Edge condition, std::vector<Edge> operands,
            std::unique_ptr<Region> then_branch, std::unique_ptr<Region> else_branch);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_CALL_BUILDER_H_

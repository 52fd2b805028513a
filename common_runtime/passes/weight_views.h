#ifndef RUNNEL_COMMON_RUNTIME_PASSES_WEIGHT_VIEWS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_WEIGHT_VIEWS_H_

#include <vector>

#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

namespace runnel {

// Folds the nodes of one graph that only give another view of a weight, since evaluating them would
// copy it. A reshape shares the weight, and a transpose becomes an attribute of the matmuls that
// take it. A cast to float32, with any zero point, scale and offset, becomes a weight that stays
// narrow.
class WeightViews {
 public:
  WeightViews(Graph& graph, const OpRegistry& ops) : graph_(graph), ops_(ops) {}

  // Returns whether the node, which is pure, has been dealt with and must not be evaluated.
  bool Fold(Node& node);

 private:
  bool AbsorbTranspose(const Node& transpose);

  Graph& graph_;
  const OpRegistry& ops_;
  // The consumers are found on first need.
  std::vector<std::vector<Node*>> consumers_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_WEIGHT_VIEWS_H_

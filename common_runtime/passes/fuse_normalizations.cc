#include "common_runtime/passes/fuse_normalizations.h"

#include <algorithm>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "common_runtime/passes/operands.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/ops/fused_calls.h"
#include "framework/ops/op_kinds.h"

namespace runnel {
namespace {

class Grouper {
 public:
  Grouper(Region& region, const StaticShapes& shapes)
      : shapes_(shapes),
        consumers_(Consumers(region.graph)),
        groups_(region.graph.size()),
        roots_(region.graph.size(), kNone) {
    const std::vector<bool> conditional = ConditionalNodes(region.graph);
    for (int id = region.graph.size() - 1; id >= 0; --id) {
      if (!conditional[id]) Place(*region.graph.node(id));
    }
  }

  // Returns the nodes of each normalization: its root first, and then only nodes that nothing else
  // needs.
  std::vector<std::vector<Node*>> Normalizations() && {
    std::erase_if(groups_, [&](const std::vector<Node*>& group) {
      return std::ranges::none_of(group, [&](const Node* node) { return TakesMeans(*node); }) ||
             std::ranges::none_of(group, [](const Node* node) {
               return IsOneOf(node->op, {"Sqrt", "Rsqrt", "FusedBatchNormV3"});
             });
    });
    return std::move(groups_);
  }

 private:
  static constexpr int kNone = -1;
  static constexpr size_t kMostNodes = 32;

  bool TakesMeans(const Node& node) const {
    if (node.Is("Mean") || node.Is("Sum"))
      return NamesLastAxis(node.inputs[1], shapes_[node.inputs[0]].shape);
    const Shape& x = shapes_[node.inputs.front()].shape;
    const auto uses_only_y = [&](const Node* consumer) {
      return std::ranges::none_of(consumer->inputs, [&](const Edge& input) {
        return input.node == &node && input.index > 0;
      });
    };
    return node.Is("FusedBatchNormV3") && node.attrs["is_training"].boolean() &&
           node.attrs["data_format"].text() == "NCHW" && x.rank() > 0 && x.dim(0) == 1 &&
           std::ranges::all_of(consumers_[node.id], uses_only_y);
  }

  void Place(Node& node) {
    const auto is_float = [](DataType dtype) { return dtype == DataType::kFloat32; };
    if (!node.status.ok() || node.inputs.empty() || node.output_types.empty() ||
        !is_float(node.output_types[0]))
      return;
    const bool is_elementwise =
        IsFusibleElementwise(node.op) && std::ranges::all_of(node.input_types, is_float);
    if (!is_elementwise && !IsReshape(node.op) && !node.Is("BroadcastTo") && !TakesMeans(node))
      return;
    const std::vector<Node*>& users = consumers_[node.id];
    int root = users.empty() ? kNone : roots_[users[0]->id];
    const auto is_in_group = [&](const Node* user) { return roots_[user->id] == root; };
    if (root == kNone || !std::ranges::all_of(users, is_in_group) ||
        groups_[root].size() == kMostNodes)
      root = is_elementwise ? node.id : kNone;
    roots_[node.id] = root;
    if (root != kNone) groups_[root].push_back(&node);
  }

  const StaticShapes& shapes_;
  const std::vector<std::vector<Node*>> consumers_;
  // The groups are indexed by the id of their root.
  std::vector<std::vector<Node*>> groups_;
  // The roots are indexed by node id.
  std::vector<int> roots_;
};

}  // namespace

void FuseNormalizations(Region& region, const PassContext& context) {
  if (!ContainsAny(region, {"Sqrt", "Rsqrt", "FusedBatchNormV3"}) ||
      !ContainsAny(region, {"Mean", "Sum", "FusedBatchNormV3"}))
    return;
  StaticShapes shapes(context.device, StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  ForEachUnfusedRegion(region, [&](Region& current) {
    for (const std::vector<Node*>& group : Grouper(current, shapes).Normalizations())
      RewriteAsFusedCall(*group.front(), kNormalizationOp, group, current, context.ops);
  });
}

}  // namespace runnel

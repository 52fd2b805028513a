#include "common_runtime/passes/skip_unread_rows.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/axis_slice.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "framework/ops/op_kinds.h"

namespace runnel {
namespace {

bool IsElementwise(const Node& node) {
  return IsFusibleElementwise(node.op) || IsOneOf(node.op, {"Erf", "Erfc", "Pow", "Sigmoid"});
}

bool IsDense(const Node& node) {
  return node.Is("BatchMatMulV2") && !node.attrs["adj_x"].boolean() &&
         ConstantLiteral(node.inputs[1]) != nullptr;
}

// Moves the slice of one row ahead of the nodes that compute it. Rows lie along the axis before the
// last, so they line up under broadcasting at any rank.
class RowSlicer {
 public:
  RowSlicer(Graph& graph, const OpRegistry& ops, const StaticShapes& shapes)
      : graph_(graph), ops_(ops), shapes_(shapes), consumers_(Consumers(graph)) {}

  void Rewrite(Node& pick) {
    const std::optional<AxisSlice> slice = AxisSlice::Of(pick, shapes_);
    if (!slice.has_value() || !slice->picks || (slice->begin != 0 && slice->begin != -1) ||
        slice->axis != ShapeOf(pick.inputs[0]).rank() - 2)
      return;
    const std::vector<Node*> cone = ConeOf(pick);
    if (std::ranges::none_of(cone, [](const Node* node) { return IsDense(*node); })) return;

    GraphBuilder builder(graph_, ops_, &pick);
    std::vector<std::pair<Edge, Edge>> sliced;
    std::optional<Edge> common_rows;
    for (Node* node : cone) {
      for (Edge& input : RowInputs(*node)) {
        if (std::ranges::count(cone, input.node) > 0 || !HasRows(input)) continue;
        auto found = std::ranges::find(sliced, input, &std::pair<Edge, Edge>::first);
        if (found == sliced.end()) {
          // As a range, the slice also suits an operand that has one row and is broadcast.
          const int axis = ShapeOf(input).rank() - 2;
          const AxisSlice row = slice->begin == 0 ? AxisSlice{axis, {}, 1} : AxisSlice{axis, -1};
          found = sliced.emplace(found, input, row.Apply(input, builder));
          const Edge rows =
              AxisSlice{0, axis, axis + 1}.Apply(builder.Add("Shape", {input}), builder);
          common_rows =
              common_rows.has_value() ? builder.Add("BroadcastArgs", {*common_rows, rows}) : rows;
        }
        input = found->second;
      }
    }
    // Operands whose rows do not broadcast must still fail.
    if (sliced.size() > 1) pick.AddControlInputs(std::vector{common_rows->node});
  }

 private:
  const Shape& ShapeOf(const Edge& edge) const { return shapes_[edge].shape; }

  bool HasRows(const Edge& edge) const {
    const Shape& shape = ShapeOf(edge);
    return shape.rank() >= 2 && shape.dim(shape.rank() - 2) != 1;
  }

  // Returns the inputs of which each output row needs only the same row. There are none if the node
  // mixes rows, or may fail on the values of a row.
  std::span<Edge> RowInputs(Node& node) const {
    if (node.num_outputs() != 1 || !kFloatTypes.contains(node.output_types[0])) return {};
    if (IsElementwise(node)) return node.inputs;
    if (node.inputs.empty()) return {};
    const int rank = shapes_.Knows(*node.inputs[0].node) ? ShapeOf(node.inputs[0]).rank() : 0;
    const bool keeps_rows = IsDense(node) ||
                            (node.Is("BiasAdd") && node.attrs["data_format"].text() != "NCHW") ||
                            (IsFusibleReduction(node.op) && node.attrs["keep_dims"].boolean() &&
                             ConstantAxis(node.inputs[1], rank) == rank - 1);
    return std::span(node.inputs).first(keeps_rows ? 1 : 0);
  }

  // The nodes that treat each row by itself, and whose outputs reach nothing but `pick`.
  std::vector<Node*> ConeOf(Node& pick) const {
    constexpr size_t kMostNodes = 256;
    std::vector<Node*> cone;
    absl::flat_hash_map<const Node*, size_t> uses;
    const auto count_use = [&](const Edge& edge) {
      Node& node = *edge.node;
      if (node.id >= std::ssize(consumers_) || ++uses[&node] < consumers_[node.id].size() ||
          !HasRows(edge) || RowInputs(node).empty())
        return;
      const auto is_ranked = [&](const Edge& input) {
        return shapes_.Knows(*input.node) && ShapeOf(input).has_rank();
      };
      if (cone.size() < kMostNodes && std::ranges::all_of(node.inputs, is_ranked))
        cone.push_back(&node);
    };
    count_use(pick.inputs[0]);
    for (size_t i = 0; i < cone.size(); ++i) std::ranges::for_each(RowInputs(*cone[i]), count_use);
    return cone;
  }

  Graph& graph_;
  const OpRegistry& ops_;
  const StaticShapes& shapes_;
  const std::vector<std::vector<Node*>> consumers_;
};

bool MayPickARow(const Node* node) {
  return node->Is("StridedSlice") && node->attrs["shrink_axis_mask"].integer() != 0 &&
         kFloatTypes.contains(node->output_types[0]) &&
         (IsElementwise(*node->inputs[0].node) || node->inputs[0].node->Is("BiasAdd"));
}

}  // namespace

void SkipUnreadRows(Region& region, const PassContext& context) {
  bool has_pick = false;
  ForEachRegion(region, [&](Region& current) {
    has_pick = has_pick || std::ranges::any_of(current.graph.nodes(), MayPickARow);
  });
  if (!has_pick || !ContainsAny(region, {"BatchMatMulV2"})) return;
  StaticShapes shapes(context.device, StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  ForEachRegion(region, [&](Region& current) {
    const std::vector<bool> conditional = ConditionalNodes(current.graph);
    RowSlicer slicer(current.graph, context.ops, shapes);
    for (Node* node : current.graph.nodes()) {
      if (!conditional[node->id] && MayPickARow(node)) slicer.Rewrite(*node);
    }
  });
}

}  // namespace runnel

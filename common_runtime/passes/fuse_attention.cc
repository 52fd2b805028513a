#include "common_runtime/passes/fuse_attention.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "common_runtime/passes/operands.h"
#include "common_runtime/passes/shape_queries.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/fused_calls.h"
#include "framework/ops/op_kinds.h"
#include "framework/ops/precision.h"

namespace runnel {
namespace {

using NodeSet = absl::flat_hash_set<const Node*>;

bool Reads(const Node& consumer, const Node& source) {
  return std::ranges::count(consumer.inputs, &source, &Edge::node) > 0;
}

// Whether the node is a matmul of two computed values. A matmul with a weight is a dense layer,
// which has faster kernels.
bool MultipliesActivations(const Node& node) {
  return node.status.ok() && IsMatMul(node.op) && node.num_inputs() == 2 &&
         node.output_types[0] == DataType::kFloat32 &&
         std::ranges::none_of(node.inputs,
                              [](const Edge& input) { return input.node->Is("Const"); });
}

// Whether the attention kernel can apply the node to a tile of scores.
bool IsTileable(const Node& node) {
  if (!IsFusibleElementwise(node.op)) return false;
  const DataType from = node.input_types.back(), to = node.output_types[0];
  if (node.Is("Cast") && (kNarrowFloatTypes.contains(from) || kNarrowFloatTypes.contains(to)))
    return from == DataType::kFloat32 || to == DataType::kFloat32;
  constexpr TypeSet kNumbers = {DataType::kFloat32, DataType::kInt32};
  if (node.Is("SelectV2")) return kNumbers.contains(to);
  if (node.Is("Cast") || node.op.starts_with("Logical"))
    return (kNumbers | TypeSet{DataType::kInt64, DataType::kBool}).contains(from) &&
           (kNumbers.contains(to) || to == DataType::kBool);
  return from == DataType::kFloat32 ||
         (kIndexTypes.contains(from) && node.num_inputs() == 2 && !node.Is("RealDiv"));
}

// The nodes of one attention, found from its last matmul.
class Match {
 public:
  Match(const StaticShapes& shapes, const std::vector<std::vector<Node*>>& consumers,
        const std::vector<bool>& conditional)
      : shapes_(shapes), consumers_(consumers), conditional_(conditional) {}

  // Returns the node that gives the result, or null.
  Node* Find(Node& sum, int weights) {
    if (!LeadsToScores(*sum.inputs[weights].node) || !has_exponential_) return nullptr;
    const std::vector<Node*> path = nodes_;
    Take(sum);
    for (const Node* node : path) {
      if (!IsPrivate(*node)) return nullptr;
    }
    // The mask is taken last, since leaving part of it out of the call costs only memory.
    for (const Edge& factor : scores_->inputs) TakeArrangement(*factor.node);
    TakeArrangement(*sum.inputs[1 - weights].node);
    for (const Node* node : path) {
      for (const Edge& input : node == scores_ ? std::span<const Edge>() : DataInputs(*node))
        TakeMask(input);
    }
    return TakeOutputTransposes(sum);
  }

  const std::vector<Node*>& nodes() const { return nodes_; }

 private:
  static constexpr size_t kMostNodes = 96;

  bool Has(const Node& node) const { return std::ranges::count(nodes_, &node) > 0; }
  bool MayTake(const Node& node) const {
    return node.status.ok() && !Has(node) && nodes_.size() < kMostNodes &&
           node.id < std::ssize(conditional_) && !conditional_[node.id];
  }
  void Take(Node& node) { nodes_.push_back(&node); }

  // Whether nothing outside the attention needs the node's elements.
  bool IsPrivate(const Node& node) const {
    return std::ranges::all_of(consumers_[node.id], [&](const Node* consumer) {
      return Has(*consumer) || consumer->Is("Shape") || !Reads(*consumer, node);
    });
  }

  bool ReducesRows(const Node& node) const {
    return IsFusibleReduction(node.op) && node.output_types[0] == DataType::kFloat32 &&
           NamesLastAxis(node.inputs[1], shapes_[node.inputs[0]].shape);
  }

  // Returns whether `node` derives from the matmul of queries by keys, and if so takes the nodes on
  // the way into the match.
  bool LeadsToScores(Node& node) {
    if (Has(node)) return true;
    if (!MayTake(node) || visited_.size() > kMostNodes || !visited_.insert(&node).second)
      return false;
    bool leads = false;
    if (scores_ == nullptr && MultipliesActivations(node)) {
      scores_ = &node;
      leads = true;
    } else if (IsTileable(node) || IsReshape(node.op) || ReducesRows(node) ||
               IsOneOf(node.op, {"Softmax", "Transpose", "BroadcastTo"})) {
      for (const Edge& input : DataInputs(node)) leads |= LeadsToScores(*input.node);
      // The kernel visits the softmax's rows in order, so no transpose may follow the exponential.
      if (leads && node.Is("Transpose") && has_exponential_) return false;
    }
    if (!leads) return false;
    has_exponential_ |= node.Is("Softmax") || node.Is("Exp");
    Take(node);
    return true;
  }

  static bool IsStridedView(const Node& node) {
    if (!IsView(node.op)) return false;
    if (!node.Is("StridedSlice")) return true;
    const Tensor* steps = ConstantValue(node.inputs[3]);
    return steps != nullptr &&
           std::ranges::all_of(steps->ToInts(), [](int64_t step) { return step == 1; });
  }

  // Takes the nodes that rearrange or scale queries, keys or values. The parts of a concatenation
  // must be plain views.
  void TakeArrangement(Node& node, bool is_part = false) {
    if (!MayTake(node)) return;
    const auto is_number = [](const Edge& edge) {
      return ConstantValue(edge) != nullptr && ConstantValue(edge)->size() == 1;
    };
    const bool scales = (node.Is("Mul") || node.Is("RealDiv")) &&
                        std::ranges::any_of(node.inputs, is_number),
               widens = node.Is("Cast") && kNarrowFloatTypes.contains(node.input_types[0]),
               joins = node.Is("ConcatV2") && ConstantValue(node.inputs.back()) != nullptr &&
                       !NamesLastAxis(node.inputs.back(), shapes_[node.output()].shape);
    if (!IsStridedView(node) && (is_part || !(joins || ((scales || widens) && IsTileable(node)))))
      return;
    Take(node);
    for (const Edge& input : DataInputs(node)) TakeArrangement(*input.node, is_part || joins);
  }

  // Whether a mask may be large enough to compute inside the call. One that is small, or is not
  // queries by keys, is better made once for all heads and layers.
  static bool MayBeLarge(const Shape& shape) {
    constexpr int64_t kMostElements = 1 << 16;
    if (!shape.has_rank()) return true;
    return shape.rank() >= 2 && shape.back() != 1 && shape.dim(shape.rank() - 2) != 1 &&
           (!shape.IsFullyKnown() || shape.num_elements() > kMostElements);
  }

  void TakeMask(const Edge& edge) {
    Node& node = *edge.node;
    if (!MayTake(node) || !MayBeLarge(shapes_[edge].shape)) return;
    const auto has_constants = [&] {
      return std::ranges::all_of(std::span(node.inputs).subspan(1),
                                 [](const Edge& input) { return ConstantValue(input) != nullptr; });
    };
    const DataType dtype = edge.dtype();
    const bool counts = node.Is("Cumsum") && dtype == DataType::kInt32 && has_constants() &&
                        node.inputs[0].node->Is("Fill") && !node.attrs["reverse"].boolean(),
               bands =
                   node.Is("MatrixBandPart") && has_constants() &&
                   TypeSet{DataType::kBool, DataType::kFloat32, DataType::kInt32}.contains(dtype);
    if (!counts && !bands && !IsTileable(node) && !IsStridedView(node)) return;
    if (counts && !Has(*node.inputs[0].node)) {
      if (!MayTake(*node.inputs[0].node)) return;
      Take(*node.inputs[0].node);
    }
    Take(node);
    for (const Edge& input : DataInputs(node)) TakeMask(input);
  }

  Node* SoleReader(const Node& node) const {
    Node* reader = nullptr;
    for (Node* consumer : consumers_[node.id]) {
      if (consumer->Is("Shape") || !Reads(*consumer, node)) continue;
      if (reader != nullptr) return nullptr;
      reader = consumer;
    }
    return reader;
  }

  // Takes the transposes after the last matmul, since the kernel can write each head straight to
  // where they would put it. Returns the node that then gives the result.
  Node* TakeOutputTransposes(Node& sum) {
    Node* root = &sum;
    size_t kept = nodes_.size();
    for (Node* next = SoleReader(sum);
         next != nullptr && MayTake(*next) && (IsReshape(next->op) || next->Is("Transpose"));
         next = SoleReader(*next)) {
      Take(*next);
      if (!next->Is("Transpose")) continue;
      root = next;
      kept = nodes_.size();
    }
    nodes_.resize(kept);
    return root;
  }

  const StaticShapes& shapes_;
  const std::vector<std::vector<Node*>>& consumers_;
  const std::vector<bool>& conditional_;
  std::vector<Node*> nodes_;
  NodeSet visited_;
  Node* scores_ = nullptr;
  bool has_exponential_ = false;
};

void FuseWithin(Region& region, const StaticShapes& shapes, const OpRegistry& ops) {
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  NodeSet copied;
  for (Node* node : region.graph.nodes()) {
    for (int weights = 0; weights < 2 && !conditional[node->id] && MultipliesActivations(*node);
         ++weights) {
      Match match(shapes, consumers, conditional);
      Node* root = match.Find(*node, weights);
      if (root == nullptr) continue;
      copied.insert(match.nodes().begin(), match.nodes().end());
      RewriteAsFusedCall(*root, kAttentionOp, match.nodes(), region, ops);
      break;
    }
  }
  if (!copied.empty()) AnswerShapeQueries(region, copied, ops);
}

}  // namespace

void FuseAttention(Region& region, const PassContext& context) {
  if (!ContainsAny(region, {"Softmax", "Exp"}) ||
      !ContainsAny(region, {"MatMul", "BatchMatMul", "BatchMatMulV2", "Einsum"}))
    return;
  StaticShapes shapes(context.device, StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  ForEachUnfusedRegion(region, [&](Region& current) { FuseWithin(current, shapes, context.ops); });
}

}  // namespace runnel

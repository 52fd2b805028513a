#include "common_runtime/passes/shape_queries.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/passes/fused_call_builder.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/fused_calls.h"
#include "framework/ops/op_kinds.h"

namespace runnel {
namespace {

using NodeSet = absl::flat_hash_set<const Node*>;

class ShapeQueries {
 public:
  ShapeQueries(Region& region, const NodeSet& copied, const OpRegistry& ops)
      : region_(region), ops_(ops) {
    const std::vector<bool> conditional = ConditionalNodes(region.graph);
    const std::vector<Node*> live = Ancestors(region.graph, {&region.sink, 1});
    NodeSet read;
    for (auto at = live.rbegin(); at != live.rend(); ++at) {
      Node& node = **at;
      if (node.status.ok() && node.num_outputs() > 0 && !conditional[node.id] &&
          !IsFusedCall(node.op) &&
          (copied.contains(&node) || IsView(node.op) || node.Is("ConcatV2")))
        traceable_.insert(&node);
      const bool is_unread = traceable_.contains(&node) && !read.contains(&node);
      if (is_unread) unread_.insert(&node);
      if (!is_unread) pending_.push_back(&node);
      for (const Edge& input : node.inputs) {
        const bool sets_shape = is_unread && std::ranges::count(DataInputs(node), input) == 0;
        if (sets_shape || (!is_unread && !node.Is("Shape"))) read.insert(input.node);
      }
    }
  }

  void Answer() {
    while (!pending_.empty()) {
      Node& node = *pending_.back();
      pending_.pop_back();
      // A concatenation may be a growing cache, which can grow in place only if nothing else uses
      // it.
      if (node.Is("Shape") && traceable_.contains(node.inputs[0].node) &&
          (unread_.contains(node.inputs[0].node) || node.inputs[0].node->Is("ConcatV2")))
        RewriteAsFusedCall(node, kShapeOfOp, SourcesOfShape(node), region_, ops_);
      for (Node*& source : node.control_inputs) {
        if (!unread_.contains(source)) continue;
        Node*& check = checks_[source];
        if (check == nullptr) {
          check = GraphBuilder(region_.graph, ops_, source).AddNode("Shape", {source->output()});
          pending_.push_back(check);
        }
        source = check;
      }
    }
  }

 private:
  std::vector<Node*> SourcesOfShape(Node& query) const {
    constexpr size_t kMostNodes = 128;
    std::vector<Node*> nodes = {&query};
    for (size_t i = 0; i < nodes.size() && nodes.size() < kMostNodes; ++i) {
      for (const Edge& input : DataInputs(*nodes[i])) {
        if (traceable_.contains(input.node) && std::ranges::count(nodes, input.node) == 0)
          nodes.push_back(input.node);
      }
    }
    return nodes;
  }

  Region& region_;
  const OpRegistry& ops_;
  NodeSet traceable_, unread_;
  std::vector<Node*> pending_;
  absl::flat_hash_map<const Node*, Node*> checks_;
};

}  // namespace

void AnswerShapeQueries(Region& region, const NodeSet& copied, const OpRegistry& ops) {
  ShapeQueries(region, copied, ops).Answer();
}

}  // namespace runnel

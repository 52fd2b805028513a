#include "common_runtime/graph/order.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

// A set of a graph's nodes that costs in proportion to what it holds. Passes make many short walks
// in large graphs, and clearing a bit for every node each time would be quadratic.
class NodeSet {
 public:
  explicit NodeSet(const Graph& graph) : graph_size_(graph.size()) {}

  // Returns whether the node is new.
  bool Insert(const Node& node) {
    constexpr size_t kBitsPerInsertion = 1024;
    if (dense_.empty() && (sparse_.size() + 1) * kBitsPerInsertion >= graph_size_) {
      dense_.resize(graph_size_);
      for (const int id : sparse_) dense_[id] = true;
    }
    if (dense_.empty()) return sparse_.insert(node.id).second;
    if (dense_[node.id]) return false;
    dense_[node.id] = true;
    return true;
  }

 private:
  const size_t graph_size_;
  absl::flat_hash_set<int> sparse_;
  std::vector<bool> dense_;
};

}  // namespace

std::vector<Node*> Ancestors(const Graph& graph, std::span<Node* const> roots,
                             absl::FunctionRef<bool(const Node&)> stop) {
  std::vector<Node*> order;
  NodeSet seen(graph);
  // The stack is explicit because chains may be longer than the thread's stack is deep.
  std::vector<std::pair<Node*, size_t>> stack;
  const auto enter = [&](Node* node) {
    if (seen.Insert(*node) && !stop(*node)) stack.emplace_back(node, 0);
  };
  for (Node* root : roots) {
    enter(root);
    while (!stack.empty()) {
      Node* const node = stack.back().first;
      const size_t next = stack.back().second++, controls = node->control_inputs.size();
      if (next < controls + node->inputs.size()) {
        enter(next < controls ? node->control_inputs[next] : node->inputs[next - controls].node);
      } else {
        order.push_back(node);
        stack.pop_back();
      }
    }
  }
  return order;
}

void Prune(Region& region) {
  std::vector<Node*> roots = region.arguments;
  roots.push_back(region.sink);
  region.graph.Keep(Ancestors(region.graph, roots));
}

absl::Status CheckAcyclic(const Region& region) {
  for (const Node* node : region.graph.nodes()) {
    bool backward = false;
    ForEachSource(*node,
                  [&](const Node* source) { backward = backward || source->id >= node->id; });
    if (backward)
      return InvalidArgument("%s is part of a cycle that is not a loop", node->Describe());
  }
  return absl::OkStatus();
}

std::vector<std::vector<Node*>> Consumers(const Graph& graph) {
  std::vector<std::vector<Node*>> consumers(graph.size());
  for (Node* node : graph.nodes()) {
    ForEachSource(*node, [&](const Node* source) { consumers[source->id].push_back(node); });
  }
  return consumers;
}

std::vector<bool> ConditionalNodes(const Graph& graph) {
  std::vector<bool> conditional(graph.size());
  std::vector<Node*> pending = graph.nodes();
  std::erase_if(pending, [](const Node* node) {
    return !node->op.ends_with("Switch") && !node->op.ends_with("Enter");
  });
  if (pending.empty()) return conditional;
  const std::vector<std::vector<Node*>> consumers = Consumers(graph);
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    for (Node* consumer : consumers[node->id]) {
      if (!conditional[consumer->id]) pending.push_back(consumer);
      conditional[consumer->id] = true;
    }
  }
  return conditional;
}

}  // namespace runnel

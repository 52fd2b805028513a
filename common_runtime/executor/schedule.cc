#include "common_runtime/executor/schedule.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <queue>

#include "absl/container/flat_hash_map.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "framework/ops/data/queue_steps.h"
#include "framework/ops/fused_calls.h"

namespace runnel {

namespace {

// The queue waits that are ready to be scheduled. A wait may depend on another of the region's
// requests to the same queue, so waits whose queue has no request left to schedule come first.
class Waits {
 public:
  explicit Waits(const Graph& graph) {
    for (const Node* node : graph.nodes()) {
      if (node->Is(kQueueAwaitOp)) ++requests_to_come_[QueueOf(*node)];
    }
  }

  bool empty() const { return ready_.empty(); }

  void Add(const Node& wait) {
    --requests_to_come_[QueueOf(wait)];
    ready_.push_back(&wait);
  }

  int TakeNext() {
    auto next = std::ranges::find_if(
        ready_, [&](const Node* wait) { return requests_to_come_[QueueOf(*wait)] == 0; });
    if (next == ready_.end()) next = ready_.begin();
    const int id = (*next)->id;
    ready_.erase(next);
    return id;
  }

 private:
  static const Node* QueueOf(const Node& wait) {
    const Node* request = wait.inputs[0].node;
    return request->inputs.empty() ? nullptr : request->inputs[0].node;
  }

  absl::flat_hash_map<const Node*, int> requests_to_come_;
  std::deque<const Node*> ready_;
};

}  // namespace

std::vector<std::vector<Node*>> Schedule(const Region& region) {
  using Queue = std::priority_queue<int, std::vector<int>, std::greater<>>;
  const Graph& graph = region.graph;
  const std::vector<std::vector<Node*>> consumers = Consumers(graph);
  Queue ordinary, updates, loops;
  Waits waits(graph);
  const auto release = [&](const Node& node) {
    if (node.Is(kQueueAwaitOp)) return waits.Add(node);
    const bool may_update =
        node.def != nullptr && (node.def->updates_first_input ||
                                (node.def->effect == Effect::kOfCallees && !IsFusedCall(node.op)));
    const bool is_loop = CallLayout::Of(node).value_or(CallLayout()).is_loop();
    (is_loop && !MayWrite(node) ? loops : may_update ? updates : ordinary).push(node.id);
  };
  std::vector<size_t> waiting(graph.size());
  for (const Node* node : graph.nodes()) {
    waiting[node->id] = node->inputs.size() + node->control_inputs.size();
    if (waiting[node->id] == 0) release(*node);
  }
  std::vector<std::vector<Node*>> order;
  while (!ordinary.empty() || !updates.empty() || !loops.empty() || !waits.empty()) {
    if (ordinary.empty() && updates.empty() && loops.empty()) ordinary.push(waits.TakeNext());
    Queue& queue = !ordinary.empty() ? ordinary : !updates.empty() ? updates : loops;
    std::vector<Node*>& group = order.emplace_back();
    do {
      group.push_back(graph.node(queue.top()));
      queue.pop();
    } while (&queue == &loops && !queue.empty());
    for (const Node* node : group) {
      for (const Node* consumer : consumers[node->id]) {
        if (--waiting[consumer->id] == 0) release(*consumer);
      }
    }
  }
  return order;
}

}  // namespace runnel

#include "common_runtime/graph/steering_reads.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "common_runtime/graph/calls.h"

namespace runnel {
namespace {

using Nodes = absl::flat_hash_set<const Node*>;

// The match is on part of the name, so that it covers the fused forms of these ops too.
bool IsContraction(const Node& node) {
  constexpr std::string_view kWords[] = {"MatMul", "Einsum", "Conv2D", "Conv3D", "DepthwiseConv"};
  return std::ranges::any_of(
      kWords, [&](std::string_view word) { return absl::StrContains(node.op, word); });
}

// Follows the values of one loop backwards from its condition.
class ConditionSlice {
 public:
  explicit ConditionSlice(const Node& loop) : loop_(loop) { Survey(loop); }

  void AddReadsTo(Nodes& reads) {
    NeedResult(loop_, 0, 0);
    while (!pending_.empty()) {
      const Edge edge = pending_.back();
      pending_.pop_back();
      const Node& node = *edge.node;
      if (node.Is("ReadVariableOp")) {
        reads.insert(&node);
        // The loop may itself have written what it reads here.
        for (const Node* write : std::exchange(writes_, {})) NeedAll(write->inputs);
      } else if (const auto found = parameters_.find(&node); found != parameters_.end()) {
        NeedOperand(*found->second.caller, found->second.operand);
      } else if (const std::optional<CallLayout> layout = CallLayout::Of(node)) {
        NeedOutput(node, *layout, edge.index);
      } else if (!IsContraction(node)) {
        NeedAll(node.inputs);
      }
    }
  }

 private:
  struct Parameter {
    const Node* caller;
    int operand;
  };

  void Survey(const Node& caller) {
    const int first = CallLayout::Of(caller).value_or(CallLayout()).first_argument;
    for (const auto& callee : caller.regions) {
      if (callee == nullptr) continue;
      for (int i = first; i < std::ssize(callee->arguments); ++i)
        parameters_[callee->arguments[i]] = {&caller, i - first};
      for (const Node* node : callee->graph.nodes()) {
        if (node->regions.empty() && MayWrite(*node)) writes_.push_back(node);
        Survey(*node);
      }
    }
  }

  void Need(const Edge& edge) {
    if (seen_.insert(edge).second) pending_.push_back(edge);
  }

  void NeedAll(std::span<const Edge> edges) {
    for (const Edge& edge : edges) Need(edge);
  }

  void NeedResult(const Node& caller, int callee, int index) {
    const Region* region =
        callee < std::ssize(caller.regions) ? caller.regions[callee].get() : nullptr;
    if (region != nullptr && index < std::ssize(region->results())) Need(region->results()[index]);
  }

  void NeedOperand(const Node& caller, int operand) {
    const CallLayout layout = CallLayout::Of(caller).value_or(CallLayout());
    if (layout.is_loop()) NeedResult(caller, layout.body, operand);
    if (&caller != &loop_ && operand < layout.Operands(caller))
      Need(caller.inputs[layout.first_input + operand]);
  }

  void NeedOutput(const Node& caller, const CallLayout& layout, int index) {
    NeedAll(std::span(caller.inputs).first(layout.first_input));
    if (layout.is_loop()) NeedOperand(caller, index);
    for (int callee = 0; callee < std::ssize(caller.regions); ++callee)
      NeedResult(caller, callee, callee < layout.body ? 0 : index);
  }

  const Node& loop_;
  absl::flat_hash_map<const Node*, Parameter> parameters_;
  std::vector<const Node*> writes_;
  absl::flat_hash_set<Edge> seen_;
  std::vector<Edge> pending_;
};

void AddSteeringReads(const Region& region, Nodes& reads) {
  for (const Node* node : region.graph.nodes()) {
    if (node->Is("While") || node->Is("StatelessWhile")) ConditionSlice(*node).AddReadsTo(reads);
    for (const auto& callee : node->regions) {
      if (callee != nullptr) AddSteeringReads(*callee, reads);
    }
  }
}

}  // namespace

Nodes FindSteeringReads(const Region& region) {
  Nodes reads;
  AddSteeringReads(region, reads);
  return reads;
}

}  // namespace runnel

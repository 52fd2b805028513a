#include "common_runtime/passes/remove_identities.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

// A longer list of control inputs is shared through a NoOp, and not copied to each consumer.
constexpr size_t kMaxCopiedControls = 8;

bool Forwards(const Node& node) {
  return node.Is("Identity") || node.Is("IdentityN") || node.Is("StopGradient") ||
         node.Is("Snapshot") || node.Is("PreventGradient");
}

// Whether the node can neither fail nor write, so that waiting for it means no more than waiting
// for its sources.
bool CannotFail(const Node& node) {
  return Forwards(node) || node.Is("NoOp") || node.Is("Const") || node.Is("Shape") ||
         node.Is("ShapeN") || node.Is("Rank") || node.Is("VarHandleOp") || node.Is(kArgumentOp);
}

bool FollowsSwitch(const Node& node) {
  return std::ranges::any_of(node.inputs,
                             [](const Edge& input) { return input.node->Is("Switch"); });
}

class Remover {
 public:
  Remover(Region& region, const OpRegistry& ops)
      : region_(region), ops_(ops), conditional_(ConditionalNodes(region.graph)) {}

  void Run() {
    const std::vector<Node*> nodes = region_.graph.nodes();
    std::vector<bool> keeps_controls(nodes.size());
    for (Node* node : nodes) {
      for (int i = 0; i < node->num_inputs(); ++i) {
        if (!Bypass(*node, i)) keeps_controls[node->inputs[i].node->id] = true;
      }
      SimplifyControls(*node);
    }
    for (Node* node : nodes) {
      if (node->Is("Const") && !keeps_controls[node->id] && !conditional_[node->id])
        node->control_inputs.clear();
    }
  }

 private:
  // Routes input `index` past a node that only forwards it. Returns whether that node's control
  // inputs have been passed on to `node`.
  bool Bypass(Node& node, int index) {
    Edge& input = node.inputs[index];
    Node& source = *input.node;
    if (!Forwards(source) && !source.Is("Const")) return false;
    const bool brings_controls = !source.control_inputs.empty() || source.num_inputs() > 1;
    // Merge and the sink treat a dead control input differently from a dead value.
    const bool minds_dead = node.Is("Merge") || node.Is(kReturnOp);
    if (brings_controls && conditional_[source.id] &&
        (minds_dead || source.Is("Const") || FollowsSwitch(source)))
      return false;
    if (source.num_inputs() > static_cast<int>(kMaxCopiedControls) && conditional_[source.id])
      return false;
    // SimplifyControls removes the repeats, at less cost than a search for each would have.
    std::ranges::copy(source.control_inputs, std::back_inserter(node.control_inputs));
    if (source.num_inputs() > 1) node.control_inputs.push_back(&source);
    if (Forwards(source)) input = source.inputs[input.index];
    return true;
  }

  void SimplifyControls(Node& node) {
    const auto remove_repeats = [](std::vector<Node*>& nodes) {
      std::ranges::sort(nodes, {}, &Node::id);
      nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    };
    remove_repeats(node.control_inputs);
    std::vector<Node*> controls;
    for (Node* source : node.control_inputs) {
      const bool is_short =
          source->inputs.size() + source->control_inputs.size() <= kMaxCopiedControls;
      if (CannotFail(*source) && !FollowsSwitch(*source) && (is_short || node.Is(kReturnOp))) {
        // The source's own control inputs are simple already, but its data inputs may be constants.
        ForEachSource(*source, [&](Node* earlier) {
          if (!CannotFail(*earlier) || !earlier->inputs.empty() || !earlier->control_inputs.empty())
            controls.push_back(earlier);
        });
      } else {
        controls.push_back(source);
      }
    }
    remove_repeats(controls);
    // A control input that is also a data input is redundant, except at a Merge, or at the sink,
    // where a later pass may drop the result.
    if (!controls.empty() && !node.Is("Merge") && !node.Is(kReturnOp)) {
      std::vector<int> producers;
      for (const Edge& input : node.inputs) producers.push_back(input.node->id);
      std::ranges::sort(producers);
      std::erase_if(controls, [&](const Node* source) {
        // A control edge from a call stays, since one result of an inlined call no longer waits for
        // the whole call.
        return source->regions.empty() && std::ranges::binary_search(producers, source->id);
      });
    }
    if (controls.size() > kMaxCopiedControls && (Forwards(node) || node.Is("Const"))) {
      Node* all = GraphBuilder(region_.graph, ops_, &node).AddNode("NoOp", {});
      all->control_inputs = std::exchange(controls, {all});
    }
    node.control_inputs = std::move(controls);
  }

  Region& region_;
  const OpRegistry& ops_;
  const std::vector<bool> conditional_;
};

}  // namespace

void RemoveIdentities(Region& region, const PassContext& context) {
  Remover(region, context.ops).Run();
}

}  // namespace runnel

#include "common_runtime/passes/switch_to_if.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/call_builder.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

// The innermost condition under which a value is live.
struct Guard {
  friend bool operator==(const Guard&, const Guard&) = default;
  bool always() const { return predicate.node == nullptr && !tangled; }

  Edge predicate = {};
  int side = 0;
  // A guard is tangled if no single condition describes it.
  bool tangled = false;
};

struct Conditional {
  std::vector<Node*> switches, inner, merges;
  bool well_formed = true;
};

// Finds the conditionals that have no other inside them.
class Finder {
 public:
  explicit Finder(const Graph& graph)
      : graph_(graph), guards_(graph.size()), parent_(graph.size()) {
    std::iota(parent_.begin(), parent_.end(), 0);
    for (const Node* node : graph.nodes())
      guards_[node->id] = node->Is("Merge") ? Close(*node) : Inherit(*node);
  }

  Guard GuardOf(const Edge& edge) const {
    return edge.node->Is("Switch") ? Guard{edge.node->inputs[1], edge.index}
                                   : guards_[edge.node->id];
  }

  std::map<int, Conditional> Conditionals() {
    std::map<int, Conditional> found;
    for (Node* node : graph_.nodes()) {
      const bool opens = node->Is("Switch"), closes = node->Is("Merge");
      if (!opens && !closes && (guards_[node->id].always() || node->Is(kReturnOp))) continue;
      Conditional& conditional = found[Root(node->id)];
      (opens    ? conditional.switches
       : closes ? conditional.merges
                : conditional.inner)
          .push_back(node);
      if (guards_[node->id].tangled) conditional.well_formed = false;
    }
    for (const int id : blocked_) found[Root(id)].well_formed = false;
    return found;
  }

 private:
  int Root(int id) {
    while (parent_[id] != id) id = parent_[id] = parent_[parent_[id]];
    return id;
  }

  // Joins `node` to the conditional of a guarded source, unless that would nest or leave it.
  void Join(const Node& node, const Node& source) {
    if (node.Is("Switch") || node.Is(kReturnOp) || node.Is("ControlTrigger") ||
        source.Is("Merge")) {
      blocked_.push_back(source.Is("Merge") ? node.id : source.id);
    } else {
      parent_[Root(node.id)] = Root(source.id);
    }
  }

  Guard Inherit(const Node& node) {
    Guard guard;
    const auto add = [&](const Node& source, const Guard& other) {
      if (other.always()) return;
      Join(node, source);
      guard = guard.always() || guard == other ? other : Guard{.tangled = true};
    };
    for (const Edge& input : node.inputs) add(*input.node, GuardOf(input));
    for (const Node* source : node.control_inputs)
      add(*source, source->Is("Switch") ? Guard{.tangled = true} : guards_[source->id]);
    // A Switch must have its predicate's guard, since the If will be dead exactly when its
    // predicate is.
    if (node.Is("Switch") && guard != GuardOf(node.inputs[1])) guard = {.tangled = true};
    return guard;
  }

  Guard Close(const Node& merge) {
    for (const Edge& input : merge.inputs) Join(merge, *input.node);
    if (merge.num_inputs() != 2 || !merge.control_inputs.empty()) return {.tangled = true};
    const Guard a = GuardOf(merge.inputs[0]), b = GuardOf(merge.inputs[1]);
    const bool opposite =
        a.predicate.node != nullptr && a.predicate == b.predicate && a.side != b.side;
    return opposite ? GuardOf(a.predicate) : Guard{.tangled = true};
  }

  const Graph& graph_;
  // The guards are indexed by node id. A Switch has the guard that surrounds it.
  std::vector<Guard> guards_;
  std::vector<int> parent_;
  std::vector<int> blocked_;
};

// What the nodes between the Switches and the Merges take from outside.
struct Outside {
  std::vector<Edge> values;
  std::vector<Node*> controls;
};

Outside FindOutside(const Conditional& conditional, const Finder& finder) {
  Outside outside;
  for (const Node* node : conditional.inner) {
    for (const Edge& input : node->inputs) {
      if (finder.GuardOf(input).always() && std::ranges::count(outside.values, input) == 0)
        outside.values.push_back(input);
    }
    for (Node* source : node->control_inputs) {
      if (finder.GuardOf(source->output()).always()) outside.controls.push_back(source);
    }
  }
  for (const Node* node : conditional.switches)
    outside.controls.insert(outside.controls.end(), node->control_inputs.begin(),
                            node->control_inputs.end());
  return outside;
}

// Refuses a conversion that would make a cycle, as it would if one of a conditional's Merges fed
// one of its own Switches. The search for such a path need not go back past the first Merge, since
// ids are in topological order. The exception is a conditional that has been converted, whose
// Merges now all depend on its last source.
class CycleCheck {
 public:
  explicit CycleCheck(const Graph& graph) : graph_(graph), is_reordered_(graph.size()) {}

  // Returns whether the conditional can be converted, and if so records it as converted.
  bool Admit(const Conditional& conditional, const Outside& outside) {
    std::vector<Node*> sources = outside.controls;
    sources.insert(sources.end(), conditional.switches.begin(), conditional.switches.end());
    for (const Edge& value : outside.values) sources.push_back(value.node);
    const int first_merge = conditional.merges.front()->id;
    int earliest = first_merge;
    while (is_reordered_[earliest]) --earliest;
    const std::vector<Node*> ancestors =
        Ancestors(graph_, sources, [&](const Node& node) { return node.id < earliest; });
    const auto is_merge = [&](const Node* node) {
      return std::ranges::binary_search(conditional.merges, node->id, {}, &Node::id);
    };
    if (std::ranges::any_of(ancestors, is_merge)) return false;
    const int last_source = std::ranges::max(sources, {}, &Node::id)->id;
    for (int id = first_merge + 1; id <= last_source; ++id) is_reordered_[id] = true;
    return true;
  }

 private:
  const Graph& graph_;
  // This marks, by node id, the nodes on which an earlier node may now depend.
  std::vector<bool> is_reordered_;
};

// Cuts out one side of a conditional as a branch. Each Merge gives two results: its value, and
// which of its inputs that was.
std::unique_ptr<Region> CutSide(int side, const Conditional& conditional, const Outside& outside,
                                const Finder& finder, GraphBuilder& builder) {
  std::vector<Edge> arguments, results;
  for (Node* node : conditional.switches) arguments.push_back(node->output(side));
  arguments.insert(arguments.end(), outside.values.begin(), outside.values.end());
  for (const Node* merge : conditional.merges) {
    const int32_t input = finder.GuardOf(merge->inputs[0]).side == side ? 0 : 1;
    results.insert(results.end(), {merge->inputs[input], builder.Constant(Tensor::Scalar(input))});
  }
  return CutRegion(conditional.merges[0]->name + (side == 1 ? "_then" : "_else"), arguments,
                   results, {});
}

bool Convert(const Conditional& conditional, const Finder& finder, CycleCheck& cycles,
             Region& region, const OpRegistry& ops) {
  if (!conditional.well_formed || conditional.merges.empty() || conditional.switches.empty())
    return false;
  const Edge predicate = conditional.switches[0]->inputs[1];
  const Outside outside = FindOutside(conditional, finder);
  if (!cycles.Admit(conditional, outside)) return false;
  for (Node* node : conditional.inner) {
    std::erase_if(node->control_inputs,
                  [&](Node* source) { return std::ranges::count(outside.controls, source) > 0; });
  }
  GraphBuilder builder(region.graph, ops, conditional.merges[0]);
  std::vector<Edge> operands;
  for (const Node* node : conditional.switches) operands.push_back(node->inputs[0]);
  operands.insert(operands.end(), outside.values.begin(), outside.values.end());
  // A Switch insists on a scalar, where an If would test for emptiness.
  const Edge checked = builder.Add("EnsureShape", {predicate}, {{"shape", Shape()}});
  Node* branch =
      AddIf(builder, checked, operands, CutSide(1, conditional, outside, finder, builder),
            CutSide(0, conditional, outside, finder, builder));
  branch->AddControlInputs(outside.controls);
  for (int i = 0; i < std::ssize(conditional.merges); ++i) {
    builder.RewriteAsIdentity(*conditional.merges[i],
                              {branch->output(2 * i), branch->output(2 * i + 1)});
  }
  return true;
}

}  // namespace

void ConvertSwitchesToIf(Region& region, const PassContext& context) {
  if (std::ranges::none_of(region.graph.nodes(),
                           [](const Node* node) { return node->Is("Switch"); }))
    return;
  // Each round converts one level of nesting.
  for (bool converted = true; converted; Prune(region)) {
    converted = false;
    Finder finder(region.graph);
    CycleCheck cycles(region.graph);
    for (const auto& [root, conditional] : finder.Conditionals())
      converted |= Convert(conditional, finder, cycles, region, context.ops);
  }
}

}  // namespace runnel

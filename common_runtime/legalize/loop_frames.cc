#include "common_runtime/legalize/loop_frames.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/graph_to_function.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/graph/unique_names.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

bool IsLoopMerge(const Node& node) {
  return node.Is("Merge") && std::ranges::any_of(node.inputs, [](const Edge& input) {
           return input.node->Is("NextIteration");
         });
}

// One TensorFlow 1 loop, which must have no other inside it by the time that it is converted.
class LoopFrame {
 public:
  // `consumers` may date from before the conversion of other loops, which changes no edge in this
  // one.
  LoopFrame(std::string name, std::vector<Node*> enters,
            const std::vector<std::vector<Node*>>& consumers, Region& region,
            FunctionLibrary& library)
      : name_(std::move(name)),
        enters_(std::move(enters)),
        consumers_(consumers),
        region_(region),
        library_(library) {}

  // Returns false if there is still a loop inside this one, which cannot be converted then.
  bool FindMembers() {
    std::vector<Node*> pending = enters_;
    members_.insert(enters_.begin(), enters_.end());
    for (size_t i = 0; i < pending.size(); ++i) {
      for (Node* node : consumers_[pending[i]->id]) {
        if (IsAwaitedByFunction(*pending[i], *node)) {
          awaited_.push_back(pending[i]);
          continue;
        }
        if (!members_.insert(node).second) continue;
        if (node->Is("Enter")) return false;
        if (node->Is("LoopCond")) condition_ = node;
        if (IsLoopMerge(*node)) variables_.push_back({pending[i], node, nullptr});
        (node->Is("Exit") ? exits_ : pending).push_back(node);
      }
    }
    return true;
  }

  absl::Status ClaimMembers(std::vector<bool>& is_claimed) const {
    for (const Node* member : members_) {
      if (is_claimed[member->id] && member != region_.sink)
        return InvalidArgument("loop '%s' shares a node with another loop", name_);
      is_claimed[member->id] = true;
    }
    return absl::OkStatus();
  }

  absl::Status Convert() {
    GraphBuilder builder(region_.graph, library_.ops());
    if (condition_ == nullptr && variables_.empty()) {
      for (Node* node : enters_) builder.RewriteAsIdentity(*node, node->inputs);
      for (Node* node : exits_) builder.RewriteAsIdentity(*node, node->inputs);
      return absl::OkStatus();
    }
    return WithContext(MakeWhile(builder), absl::StrCat("loop '", name_, "'"));
  }

 private:
  struct Variable {
    Node *enter, *merge, *next;
  };

  // A function waits for all its writes, including those in its loops.
  bool IsAwaitedByFunction(const Node& member, const Node& consumer) const {
    return &consumer == region_.sink && !region_.name.empty() &&
           std::ranges::count(consumer.inputs, &member, &Edge::node) == 0;
  }

  absl::Status CheckStructure() {
    if (members_.contains(region_.sink))
      return InvalidArgument("a tensor or node inside a loop cannot be fetched or run on its own");
    if (condition_ == nullptr) return InvalidArgument("it has no LoopCond");
    for (Variable& variable : variables_) {
      const std::vector<Edge>& inputs = variable.merge->inputs;
      if (inputs.size() != 2 || !variable.enter->Is("Enter") ||
          std::ranges::count(inputs, variable.enter->output()) != 1) {
        return InvalidArgument("%s must join one Enter and one NextIteration",
                               variable.merge->Describe());
      }
      variable.next = inputs[inputs[0].node == variable.enter ? 1 : 0].node;
    }
    return absl::OkStatus();
  }

  // Returns the subgraph that `outputs` and `control_outputs` need within one iteration.
  absl::StatusOr<Subgraph> Extract(std::vector<Edge> outputs,
                                   std::vector<Node*> control_outputs) const {
    const auto is_state = [&](const Node& node) {
      return members_.contains(&node) && (node.Is("Enter") || IsLoopMerge(node));
    };
    std::vector<Node*> roots = control_outputs;
    for (const Edge& output : outputs) roots.push_back(output.node);
    std::erase_if(control_outputs, [&](const Node* node) { return is_state(*node); });
    Subgraph subgraph = {Ancestors(region_.graph, roots, is_state), state_, std::move(outputs),
                         std::move(control_outputs)};
    for (const Node* node : subgraph.nodes) {
      if (node->Is(kArgumentOp))
        return InvalidArgument("'%s' is inside the loop, and cannot be fed", node->name);
    }
    return subgraph;
  }

  absl::StatusOr<FunctionRef> AddFunction(std::string_view role, const Subgraph& subgraph) {
    const std::string name =
        library_.UnusedName(UniqueNames().ForArgument(absl::StrCat(name_, "_", role)));
    ASSIGN_OR_RETURN(Function function, GraphToFunction(name, subgraph));
    RETURN_IF_ERROR(library_.Add(std::move(function)));
    return FunctionRef{name};
  }

  // For each Exit, the position in the state of the value that it takes out.
  absl::StatusOr<std::vector<int>> LocateExits() const {
    std::vector<int> positions;
    for (const Node* exit : exits_) {
      const Edge& source = exit->inputs[0];
      const bool leaves = source.index == 0 && source.node->Is("Switch") &&
                          source.node->inputs[1].node == condition_;
      const auto position =
          leaves ? std::ranges::find(state_, source.node->inputs[0]) : state_.end();
      if (position == state_.end())
        return InvalidArgument("%s must follow the Switch of a loop variable", exit->Describe());
      positions.push_back(static_cast<int>(position - state_.begin()));
    }
    return positions;
  }

  absl::Status MakeWhile(GraphBuilder& builder) {
    RETURN_IF_ERROR(CheckStructure());
    std::vector<Edge> initial, next;
    std::vector<Node*> effects;
    for (const Variable& variable : variables_) {
      state_.push_back(variable.merge->output());
      initial.push_back(variable.enter->inputs[0]);
      next.push_back(variable.next->inputs[0]);
      effects.insert(effects.end(), variable.next->control_inputs.begin(),
                     variable.next->control_inputs.end());
    }
    for (Node* enter : enters_) {
      if (std::ranges::count(variables_, enter, &Variable::enter) > 0) continue;
      state_.push_back(enter->output());
      initial.push_back(enter->inputs[0]);
      next.push_back(enter->output());
    }
    ASSIGN_OR_RETURN(const std::vector<int> positions, LocateExits());

    // Within the body the condition is true, so that the loop's Switches pass their input on.
    for (Node* node : consumers_[condition_->id]) {
      if (!node->Is("Switch") || node->inputs[1].node != condition_) continue;
      builder.RewriteAsIdentity(*node, {node->inputs[0], node->inputs[0]});
    }
    builder.RewriteAsIdentity(*condition_, condition_->inputs);
    ASSIGN_OR_RETURN(const Subgraph condition, Extract({condition_->output()}, {}));
    std::ranges::copy_if(awaited_, std::back_inserter(effects), [&](const Node* node) {
      return std::ranges::count(condition.nodes, node) == 0;
    });
    ASSIGN_OR_RETURN(const Subgraph body, Extract(next, effects));
    for (Node* node : condition.nodes) {
      if (node->def != nullptr && node->def->effect == Effect::kWrites &&
          std::ranges::count(body.nodes, node) > 0) {
        return Unimplemented("%s writes state for both the condition and the body",
                             node->Describe());
      }
    }
    ASSIGN_OR_RETURN(const FunctionRef condition_function, AddFunction("cond", condition));
    ASSIGN_OR_RETURN(const FunctionRef body_function, AddFunction("body", body));
    Node* loop =
        builder.AddNode("While", initial, {{"cond", condition_function}, {"body", body_function}});
    loop->name = name_;
    for (Node* node : awaited_) std::ranges::replace(region_.sink->control_inputs, node, loop);
    for (const Node* enter : enters_) loop->AddControlInputs(enter->control_inputs);
    for (size_t i = 0; i < exits_.size(); ++i) {
      builder.RewriteAsIdentity(*exits_[i], {loop->output(positions[i])});
      exits_[i]->control_inputs.clear();
    }
    return absl::OkStatus();
  }

  std::string name_;
  std::vector<Node*> enters_;
  const std::vector<std::vector<Node*>>& consumers_;
  Region& region_;
  FunctionLibrary& library_;
  absl::flat_hash_set<const Node*> members_;
  std::vector<Variable> variables_;
  std::vector<Node*> exits_, awaited_;
  Node* condition_ = nullptr;
  // The state lists the loop's variables, and then its constants.
  std::vector<Edge> state_;
};

}  // namespace

absl::StatusOr<bool> ConvertLoopFrames(Region& region, FunctionLibrary& library) {
  for (bool changed = false;; changed = true) {
    std::map<std::string, std::vector<Node*>> frames;
    for (Node* node : region.graph.nodes()) {
      if (node->Is("Enter")) frames[node->attrs["frame_name"].text()].push_back(node);
    }
    if (frames.empty()) return changed;
    // Each round converts one level of nesting.
    const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
    std::vector<LoopFrame> innermost;
    for (const auto& [name, enters] : frames) {
      if (!innermost.emplace_back(name, enters, consumers, region, library).FindMembers())
        innermost.pop_back();
    }
    // Loops of a malformed graph may share a node, which the conversion of one would take from the
    // other.
    std::vector<bool> is_member(region.graph.size());
    for (const LoopFrame& frame : innermost) RETURN_IF_ERROR(frame.ClaimMembers(is_member));
    for (LoopFrame& frame : innermost) RETURN_IF_ERROR(frame.Convert());
    if (innermost.empty())
      return InvalidArgument("loop '%s' is not properly nested", frames.begin()->first);
    Prune(region);
  }
}

}  // namespace runnel

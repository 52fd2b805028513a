#include "common_runtime/session/partial_run.h"

#include <algorithm>
#include <utility>

#include "common_runtime/graph/calls.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

// How many TensorFlow 1 branches a node's outputs are in, given how many its inputs are in. A loop
// counts twice: for its Enter and for its Switch.
int DepthOfOutputs(const Node& node, int of_inputs) {
  if (node.op.ends_with("Switch") || node.op.ends_with("Enter")) return of_inputs + 1;
  if (node.op.ends_with("Exit")) return std::max(of_inputs - 2, 0);
  const auto is_entry = [](const Edge& input) { return input.node->op.ends_with("Enter"); };
  const bool joins = node.op.ends_with("Merge") && std::ranges::none_of(node.inputs, is_entry);
  return std::max(of_inputs - (joins ? 1 : 0), 0);
}

// Whether each step should run the node again instead of being fed its value. Passes gain from
// seeing a constant, and a variable must be read where it is used.
bool IsBetterRepeated(const Node& node) {
  return node.Is("Const") || (node.def != nullptr && node.def->effect != Effect::kWrites &&
                              std::ranges::any_of(node.def->outputs, &ArgDef::is_ref));
}

}  // namespace

PartialRun::PartialRun(Session& session, const Request& whole)
    : session_(session),
      unfed_(whole.feeds.begin(), whole.feeds.end()),
      unfetched_(whole.fetches.begin(), whole.fetches.end()),
      targets_(whole.targets.begin(), whole.targets.end()) {
  absl::flat_hash_map<const Node*, int> depths;
  for (Node* node : FindNeeds(whole.fetches, whole.targets).nodes) {
    int depth = 0;
    ForEachSource(*node, [&](const Node* source) {
      if (!source->op.ends_with("NextIteration")) depth = std::max(depth, depths[source]);
    });
    depth = depths[node] = DepthOfOutputs(*node, depth);
    if (depth > 0 || IsBetterRepeated(*node)) transient_.insert(node);
    for (const Edge& input : node->inputs) uses_[input.node].push_back({node, input.index});
  }
}

PartialRun::Needs PartialRun::FindNeeds(std::span<const Edge> fetches,
                                        std::span<Node* const> targets) const {
  Needs needs;
  absl::flat_hash_set<Edge> seen;
  // A back edge waits until the end, so that it does not disturb the order of the other nodes.
  std::vector<Node*> roots;
  std::vector<std::pair<Node*, size_t>> stack;
  const auto visit = [&](Edge edge) {
    // A fed placeholder counts as having run, so a control edge from it is met by its value.
    if (edge.node->op.starts_with("Placeholder") &&
        (values_.contains(edge.node->output()) || unfed_.contains(edge.node->output())))
      edge.index = 0;
    const bool is_settled = has_run_.contains(edge.node) && !transient_.contains(edge.node);
    if (unfed_.contains(edge)) {
      needs.unfed.push_back(edge);
    } else if (values_.contains(edge) || is_settled) {
      if (seen.insert(edge).second) needs.known.push_back(edge);
    } else if (seen.insert({edge.node, kHasRunIndex}).second) {
      if (edge.node->op.ends_with("NextIteration")) return roots.push_back(edge.node);
      stack.emplace_back(edge.node, 0);
    }
  };
  const auto finish = [&] {
    while (!stack.empty()) {
      Node* const node = stack.back().first;
      const size_t next = stack.back().second++, inputs = node->inputs.size();
      if (next < inputs + node->control_inputs.size()) {
        visit(next < inputs ? node->inputs[next]
                            : Edge{node->control_inputs[next - inputs], kHasRunIndex});
      } else {
        needs.nodes.push_back(node);
        stack.pop_back();
      }
    }
  };
  std::vector<Edge> wanted(fetches.begin(), fetches.end());
  for (Node* target : targets) wanted.push_back({target, kHasRunIndex});
  for (const Edge& edge : wanted) {
    visit(edge);
    finish();
  }
  for (size_t i = 0; i < roots.size(); ++i) {
    stack.emplace_back(roots[i], 0);
    finish();
  }
  return needs;
}

absl::Status PartialRun::CheckStep(std::span<const Edge> feeds,
                                   std::span<const Edge> fetches) const {
  for (const Edge& feed : feeds) {
    if (!unfed_.contains(feed) || std::ranges::count(feeds, feed) > 1)
      return InvalidArgument("'%s' has been fed already, or is no feed of the setup", feed.name());
  }
  for (const Edge& fetch : fetches) {
    if (!unfetched_.contains(fetch))
      return InvalidArgument("'%s' has been fetched already, or is no fetch of the setup",
                             fetch.name());
  }
  for (const Edge& feed : FindNeeds(fetches, {}).unfed) {
    if (std::ranges::count(feeds, feed) == 0)
      return InvalidArgument("a fetch needs '%s', which has not been fed yet", feed.name());
  }
  return absl::OkStatus();
}

// Returns the outputs of the `settling` nodes, which have just been marked as run, that a later
// step may need.
std::vector<Edge> PartialRun::LaterNeeds(std::span<Node* const> settling) const {
  std::vector<Edge> edges;
  for (Node* node : settling) {
    if (transient_.contains(node)) continue;
    std::vector<bool> is_needed(node->num_outputs());
    if (const auto uses = uses_.find(node); uses != uses_.end()) {
      for (const auto& [consumer, output] : uses->second) {
        if (output < node->num_outputs() &&
            (!has_run_.contains(consumer) || transient_.contains(consumer)))
          is_needed[output] = true;
      }
    }
    for (int i = 0; i < node->num_outputs(); ++i) {
      const Edge output = node->output(i);
      if ((is_needed[i] || unfetched_.contains(output)) && !values_.contains(output) &&
          !unfed_.contains(output))
        edges.push_back(output);
    }
  }
  return edges;
}

absl::Status PartialRun::Step(std::span<const Edge> feeds, std::span<const Tensor> inputs,
                              std::span<const Edge> fetches, std::span<Tensor> outputs,
                              const RunOptions& options) {
  RETURN_IF_ERROR(CheckStep(feeds, fetches));
  for (size_t i = 0; i < feeds.size(); ++i) {
    ASSIGN_OR_RETURN(values_[feeds[i]], inputs[i].Copy());
    unfed_.erase(feeds[i]);
  }
  for (const Edge& fetch : fetches) unfetched_.erase(fetch);
  const absl::Status status = Advance(fetches, outputs, options);
  has_failed_ = !status.ok();
  return status;
}

absl::Status PartialRun::Advance(std::span<const Edge> fetches, std::span<Tensor> outputs,
                                 const RunOptions& options) {
  std::vector<Node*> targets;
  std::erase_if(targets_, [&](Node* target) {
    const bool is_ready = FindNeeds({}, {&target, 1}).unfed.empty();
    if (is_ready) targets.push_back(target);
    return is_ready;
  });

  const Needs needs = FindNeeds(fetches, targets);
  for (const Node* node : needs.nodes) {
    if (has_run_.insert(node).second || IsPure(*node) || IsBetterRepeated(*node) ||
        node->Is("ReadVariableOp"))
      continue;
    return FailedPrecondition(
        "%s has state and is in a branch or loop that two steps need; fetch its results in one",
        node->Describe());
  }
  std::vector<Tensor> known;
  for (const Edge& edge : needs.known)
    known.push_back(edge.index == kHasRunIndex ? Tensor::Scalar(true) : values_[edge]);
  std::vector<Edge> wanted(fetches.begin(), fetches.end());
  for (const Edge& edge : LaterNeeds(needs.nodes)) wanted.push_back(edge);
  std::vector<Tensor> results(wanted.size());
  RETURN_IF_ERROR(session_.Run({needs.known, wanted, targets}, known, results, options));
  for (size_t i = 0; i < wanted.size(); ++i)
    (i < fetches.size() ? outputs[i] : values_[wanted[i]]) = std::move(results[i]);
  return absl::OkStatus();
}

}  // namespace runnel

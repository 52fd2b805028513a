#include "common_runtime/legalize/legalize.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>

#include "absl/strings/str_cat.h"
#include "common_runtime/gradients/differentiator.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/graph/splice.h"
#include "common_runtime/legalize/expand_xla.h"
#include "common_runtime/legalize/loop_frames.h"
#include "common_runtime/legalize/old_tensor_arrays.h"
#include "common_runtime/legalize/parse_datasets.h"
#include "common_runtime/legalize/quantized_convolutions.h"
#include "common_runtime/legalize/ref_variables.h"
#include "common_runtime/legalize/unrestorable_variables.h"
#include "common_runtime/legalize/widen.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"
#include "framework/ops/random/seeding.h"
#include "framework/ops/variable_ops.h"

namespace runnel {
namespace {

bool IsCall(const Node& node) {
  return node.Is("PartitionedCall") || node.Is("StatefulPartitionedCall");
}

// Returns the calls to inline, in reverse order for use as a stack. A call that may be dead is left
// out, since its body's constants would run regardless.
std::vector<Node*> InlinableCalls(const Graph& graph) {
  const std::vector<bool> conditional = ConditionalNodes(graph);
  std::vector<Node*> calls = graph.nodes();
  std::erase_if(calls, [&](const Node* node) { return !IsCall(*node) || conditional[node->id]; });
  std::ranges::reverse(calls);
  return calls;
}

// Turns a node whose op is a function's name into an ordinary call. BatchFunction becomes one too,
// since batching only saves a server work: each caller gets what a call on its own rows would give.
void NormalizeCall(Node& node, const FunctionLibrary& library) {
  const bool is_direct = library.Find(node.op) != nullptr;
  if (!node.status.ok() || (!is_direct && !node.Is("BatchFunction"))) return;
  const std::string op =
      is_direct && !node.def->is_stateful ? "PartitionedCall" : "StatefulPartitionedCall";
  node.attrs = {{"f", is_direct ? FunctionRef{node.op, node.attrs} : node.attrs["f"]},
                {"Tin", node.input_types},
                {"Tout", node.output_types}};
  node.op = op;
  Resolve(node, library.ops().Find(op));
}

// Gives each seeded op and each call a number that stands for the path of calls that leads to it.
// Neither inlining nor the choice of fetches changes that number, so it can identify a random
// stream.
void NumberSites(Region& region, const AttrValue& caller, const FunctionLibrary& library) {
  for (Node* node : region.graph.nodes()) {
    NormalizeCall(*node, library);
    if (node->def == nullptr || node->attrs.Find(kSiteAttr) != nullptr) continue;
    if (node->def->effect != Effect::kOfCallees && node->def->FindAttr("seed2") == nullptr)
      continue;
    const std::string path = absl::StrCat(caller.integer(), " ", node->function, " ", node->name);
    node->attrs.Set(kSiteAttr, static_cast<int64_t>(std::hash<std::string>()(path)));
  }
}

void CheckNodes(Region& region, const OpRegistry& ops) {
  for (Node* node : region.graph.nodes()) {
    if (node->status.ok() && node->def != nullptr) node->status = CheckInputs(*node);
    // A variable without a shared name is known by its node's name. That name is recorded now,
    // since later passes may change it.
    const bool is_variable =
        node->Is("VarHandleOp") || node->Is("VariableV2") || node->Is("Variable");
    if (is_variable && node->attrs["shared_name"].text().empty())
      node->attrs.Set("shared_name", node->name);
    if (node->Is("VarHandleOp") && node->attrs["shared_name"].text() == kAnonymousName)
      GraphBuilder(region.graph, ops, node).Rewrite(*node, kAnonymousHandleOp, {}, node->attrs);
  }
}

// A pruned region needs all its nodes, so the first faulty one is why it cannot run.
void NoteFirstFault(Region& region) {
  for (Node* node : region.graph.nodes()) {
    if (!node->status.ok() && region.status.ok())
      region.status = WithContext(node->status, node->Describe());
  }
}

void Compose(Region& region, const OpRegistry& ops) {
  // Compositions may use composed ops, so the loop reaches the nodes that it adds.
  for (int id = 0; id < region.graph.size(); ++id) {
    Node& node = *region.graph.node(id);
    if (!node.status.ok() || node.def == nullptr || node.def->composition == nullptr) continue;
    const int first_new = region.graph.size();
    std::vector<Node*> producers;
    for (const Edge& input : node.inputs) producers.push_back(input.node);
    Composer composer(region.graph, ops, node);
    node.def->composition(composer);
    for (int added = first_new; added < region.graph.size(); ++added) {
      Node& part = *region.graph.node(added);
      if (!part.Is("Const")) part.control_inputs = node.control_inputs;
      // A part that touches state waits for all the inputs, as the original op would have.
      if (part.def != nullptr && part.def->effect != Effect::kNone)
        part.AddControlInputs(producers);
    }
  }
}

}  // namespace

void Legalizer::Run(Region& region, int depth) {
  if (depth == 0) NumberSites(region, {}, library_);
  const absl::Status status = Lower(region);
  NoteFirstFault(region);
  region.status.Update(status);
  for (Node* node : region.graph.nodes()) {
    for (const Callee& callee : CalleesOf(*node)) {
      std::unique_ptr<Region> body = depth < kMaxRegionDepth ? TryInstantiate(callee) : nullptr;
      if (body != nullptr) {
        NumberSites(*body, node->attrs[kSiteAttr], library_);
        Run(*body, depth + 1);
      }
      node->regions.push_back(std::move(body));
    }
    if (!node->regions.empty()) node->attrs.Erase(kSiteAttr);
  }
}

absl::Status Legalizer::Lower(Region& region) {
  // Converting a loop frees the calls after it for inlining, and they may bring more loops.
  // Expanding an Xla* op or a SymbolicGradient leaves a call too.
  for (bool converted = true; converted;) {
    Prune(region);
    Inline(region);
    UpgradeTensorArrays(region, library_.ops());
    CheckNodes(region, library_.ops());
    SkipUnrestorableVariables(region, library_.ops());
    LowerRefVariables(region, library_.ops());
    ASSIGN_OR_RETURN(converted, ConvertLoopFrames(region, library_));
    if (!converted) converted = ExpandXlaOps(region, library_);
    if (!converted) converted = ExpandSymbolicGradients(region, library_);
  }
  ExpandParseDatasets(region, library_);
  TransposeQuantizedConvolutions(region, library_.ops());
  Compose(region, library_.ops());
  WidenNarrowTypes(region, library_.ops());
  Prune(region);
  return CheckAcyclic(region);
}

void Legalizer::Inline(Region& region) {
  if (!inline_calls_) return;
  Replacements replacements;
  Splicer splicer(region, library_.ops());
  // The calls in a body come before those after it, so one walk inlines every level of nesting.
  std::vector<Node*> pending = InlinableCalls(region.graph);
  bool inlined = false;
  while (!pending.empty()) {
    Node& call = *pending.back();
    pending.pop_back();
    for (Edge& input : call.inputs) input = replacements.Resolve(input);
    const auto is_plain = [](const Edge& input) {
      return input.node->status.ok() && !IsRefOutput(*input.node, input.index);
    };
    if (!CheckInputs(call).ok() || !std::ranges::all_of(call.inputs, is_plain)) continue;
    const std::unique_ptr<Region> body = TryInstantiate(CalleesOf(call).front());
    if (body == nullptr || !CanSplice(*body)) continue;
    NumberSites(*body, call.attrs[kSiteAttr], library_);
    Prune(*body);
    std::ranges::copy(InlinableCalls(body->graph), std::back_inserter(pending));
    const std::vector<Edge> arguments = call.inputs;
    replacements.Add(call, splicer.Splice(call, *body, arguments));
    inlined = true;
  }
  if (!inlined) return;
  replacements.Apply(region.graph);
  Prune(region);
}

std::unique_ptr<Region> Legalizer::TryInstantiate(const Callee& callee) {
  if (expanded_nodes_ > kMaxExpandedNodes || IsRecursive(callee.function.name)) return nullptr;
  absl::StatusOr<std::unique_ptr<Region>> region = InstantiateCallee(library_, callee);
  if (!region.ok()) return nullptr;
  expanded_nodes_ += (*region)->graph.size();
  return *std::move(region);
}

const std::vector<std::string>& Legalizer::DirectCallees(const std::string& name) {
  const auto [entry, is_new] = direct_callees_.try_emplace(name);
  const Function* function = library_.Find(name);
  if (!is_new || function == nullptr) return entry->second;
  for (const NodeDef& node : function->nodes) {
    if (library_.Find(node.op) != nullptr) entry->second.push_back(node.op);
    for (const auto& [attr, value] : node.attrs) {
      for (const FunctionRef& callee : value.functions()) entry->second.push_back(callee.name);
    }
  }
  return entry->second;
}

bool Legalizer::ReachesCycle(const std::string& name) {
  // A function counts as reaching a cycle while it is on the path, since meeting it again closes
  // one.
  std::vector<std::pair<std::string, size_t>> path;
  if (reaches_cycle_.try_emplace(name, true).second) path.emplace_back(name, 0);
  while (!path.empty()) {
    const std::vector<std::string>& callees = DirectCallees(path.back().first);
    if (path.back().second == callees.size()) {
      reaches_cycle_[path.back().first] = false;
      path.pop_back();
      continue;
    }
    const std::string& callee = callees[path.back().second++];
    const auto [entry, is_new] = reaches_cycle_.try_emplace(callee, true);
    if (!is_new && entry->second) return true;
    if (is_new) path.emplace_back(callee, 0);
  }
  return reaches_cycle_[name];
}

bool Legalizer::IsRecursive(const std::string& name) {
  // ReachesCycle rules out nearly every function, in one walk of the whole library.
  if (!ReachesCycle(name)) return false;
  const auto [entry, is_new] = recursive_.try_emplace(name, false);
  std::set<std::string> reached;
  std::vector<std::string> pending(is_new ? 1 : 0, name);
  while (!pending.empty() && !entry->second) {
    const std::vector<std::string>& callees = DirectCallees(pending.back());
    pending.pop_back();
    for (const std::string& callee : callees) {
      entry->second = entry->second || callee == name;
      if (reached.insert(callee).second) pending.push_back(callee);
    }
  }
  return entry->second;
}

}  // namespace runnel

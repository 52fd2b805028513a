#include "common_runtime/inspection/readiness.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/legalize/legalize.h"
#include "common_runtime/passes/pipeline.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/base/errors.h"
#include "framework/ops/variable_ops.h"
#include "framework/platform/float_mode.h"

namespace runnel {
namespace {

// Returns a description such as "variable 'w'" if the node is the handle of a resource that has no
// value, and otherwise an empty string.
std::string UnsetResource(const Node& node, Session& session) {
  const std::string &container = node.attrs["container"].text(),
                    &name = node.attrs["shared_name"].text();
  if (node.Is("VarHandleOp") && !node.attrs[kStartsEmptyAttr].boolean() &&
      !session.variables().FindOrCreate(container, name)->is_initialized())
    return absl::StrCat("variable '", name, "'");
  if (node.Is("HashTableV2") &&
      session.options()
              .resources->Slot(ResourceTable::Kind::kNamed, absl::StrCat(container, "/", name))
              ->Get() == nullptr)
    return absl::StrCat("table '", name, "'");
  return "";
}

// Whether the node may give a resource its value, or passes the handle on to where this check does
// not follow. A node that asks whether there is a value counts too, since it is assumed to guard
// the reads.
bool MayInitialize(const Node& node) {
  return node.def == nullptr || node.Is("AssignVariableOp") || node.Is(HandleFormOf("Assign")) ||
         node.Is("LookupTableImportV2") || node.op.starts_with("InitializeTable") ||
         node.Is("VarIsInitializedOp") || CallLayout::Of(node).has_value() ||
         std::ranges::count(node.output_types, DataType::kResource) > 0;
}

// Checks that the nodes which every run of the region reaches are fed, and have shapes that fit.
absl::Status CheckNodes(const Region& region, const Device& device) {
  RETURN_IF_ERROR(region.status);
  StaticShapes shapes(device, StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  for (const Node* node : region.graph.nodes()) {
    if (node->Is("Placeholder") || node->Is("PlaceholderV2"))
      return InvalidArgument("%s must be fed, but is not an input", node->Describe());
    if (conditional[node->id]) continue;
    std::vector<StaticTensor> inputs;
    for (const Edge& input : node->inputs) inputs.push_back(shapes[input]);
    RETURN_IF_ERROR(WithContext(CheckedOutputShapes(*node, inputs).status(), node->Describe()));
  }
  return absl::OkStatus();
}

struct Survey {
  absl::Status Take(Session& session, const Request& request) {
    std::vector<DataType> feed_types;
    for (const Edge& feed : request.feeds) feed_types.push_back(feed.dtype());
    ASSIGN_OR_RETURN(const std::unique_ptr<Region> region, Cut(request, feed_types));
    FunctionLibrary library = session.graph().Read().library;
    const Device& device = *session.options().device;
    Legalizer(library, /*inline_calls=*/true).Run(*region);
    Specialize(*region, {library.ops(), device});
    RETURN_IF_ERROR(CheckNodes(*region, device));
    Follow(session, *region, {}, /*is_loop_body=*/false);
    return absl::OkStatus();
  }

  // Follows the handles of resources that have no value. `arguments` describes the region's last
  // arguments, and is empty for one that is no such handle.
  void Follow(Session& session, const Region& region, std::span<const std::string> arguments,
              bool is_loop_body) {
    absl::flat_hash_map<const Node*, std::string> unset;
    for (size_t i = 0; i < arguments.size(); ++i)
      unset[region.arguments[region.arguments.size() - arguments.size() + i]] = arguments[i];
    for (const Node* node : region.graph.nodes()) {
      unset.try_emplace(node, UnsetResource(*node, session));
      std::vector<std::string> inputs;
      for (const Edge& input : node->inputs) inputs.push_back(unset[input.node]);
      const std::optional<CallLayout> layout = CallLayout::Of(*node);
      const auto is_expanded = [](const auto& callee) { return callee != nullptr; };
      if (layout.has_value() && std::ranges::all_of(node->regions, is_expanded)) {
        for (int i = 0; i < std::ssize(node->regions); ++i) {
          Follow(session, *node->regions[i], std::span(inputs).subspan(layout->first_input),
                 layout->is_loop() && i == layout->body);
        }
      } else if (node != region.sink || !is_loop_body) {
        for (const std::string& resource : inputs) {
          if (resource.empty()) continue;
          if (MayInitialize(*node)) initialized.insert(resource);
          first_users.emplace(resource, node->Describe());
        }
      }
    }
  }

  // Each resource that has no value maps to the first node that uses it.
  std::map<std::string, std::string> first_users;
  std::set<std::string> initialized;
};

}  // namespace

std::vector<absl::Status> CheckReadiness(Session& session, std::span<const Request> requests) {
  const ScopedFloatMode float_mode;
  std::vector<Survey> surveys(requests.size());
  std::vector<absl::Status> statuses;
  std::set<std::string> initialized;
  for (size_t i = 0; i < requests.size(); ++i) {
    statuses.push_back(surveys[i].Take(session, requests[i]));
    initialized.merge(surveys[i].initialized);
  }
  for (size_t i = 0; i < requests.size(); ++i) {
    for (const auto& [resource, user] : surveys[i].first_users) {
      if (initialized.contains(resource)) continue;
      statuses[i].Update(FailedPrecondition(
          "%s uses %s, to which neither loading nor a signature gives a value; export the model "
          "again, with its variables and its tables' initializers",
          user, resource));
    }
  }
  return statuses;
}

}  // namespace runnel

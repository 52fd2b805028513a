#include "common_runtime/gradients/repeatable.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

bool IsRepeatable(const OpDef& op) {
  const auto has_resource = [](const std::vector<ArgDef>& args) {
    return std::ranges::count(args, DataType::kResource, &ArgDef::type) > 0;
  };
  if (op.effect == Effect::kReads) return has_resource(op.inputs) || has_resource(op.outputs);
  return op.effect != Effect::kWrites || op.name == "Assert" ||
         op.name.starts_with("CheckNumerics");
}

}  // namespace

bool IsRepeatable(const Node& node, const FunctionLibrary& library) {
  std::vector<std::pair<std::string_view, const AttrMap*>> pending = {{node.op, &node.attrs}};
  absl::flat_hash_set<const Function*> seen;
  const auto visit = [&](std::string_view name) {
    const Function* function = library.Find(name);
    if (function == nullptr || !seen.insert(function).second) return;
    for (const NodeDef& inner : function->nodes) pending.emplace_back(inner.op, &inner.attrs);
  };
  while (!pending.empty()) {
    const auto [op, attrs] = pending.back();
    pending.pop_back();
    if (const OpDef* def = library.FindOp(op); def != nullptr && !IsRepeatable(*def)) return false;
    visit(op);
    for (const auto& [name, value] : *attrs) {
      for (const FunctionRef& callee : value.functions()) visit(callee.name);
    }
  }
  return true;
}

absl::Status CheckRepeatable(const Region& region, std::span<Node* const> nodes,
                             const FunctionLibrary& library) {
  absl::flat_hash_set<const Node*> unrepeatable;
  absl::flat_hash_set<Edge> written;
  for (const Node* node : region.graph.nodes()) {
    if (IsRepeatable(*node, library)) continue;
    unrepeatable.insert(node);
    for (const Edge& input : node->inputs) {
      if (input.dtype() == DataType::kResource) written.insert(input);
    }
  }
  const auto is_written = [&](const Edge& input) { return written.contains(input); };
  for (const Node* node : nodes) {
    if (!unrepeatable.contains(node) && std::ranges::none_of(node->inputs, is_written)) continue;
    return FailedPrecondition(
        "the gradient would run %s again, but that is random or involves state that the function "
        "changes; use stateless ops, or pass its value to the function as an argument",
        node->Describe());
  }
  return absl::OkStatus();
}

}  // namespace runnel

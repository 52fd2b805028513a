#include "common_runtime/graph/calls.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "common_runtime/graph/instantiate.h"
#include "common_runtime/graph/named_functions.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

// Whether `node`, or any node nested in it, satisfies `test`. A callee that is unexpanded or faulty
// is assumed to satisfy it.
bool AnyNested(const Node& node, bool (*test)(const OpDef&)) {
  if (node.def == nullptr) return false;
  if (node.def->effect != Effect::kOfCallees) return test(*node.def);
  return node.regions.empty() ||
         std::ranges::any_of(node.regions, [&](const std::unique_ptr<Region>& region) {
           return region == nullptr || !region->status.ok() ||
                  std::ranges::any_of(region->graph.nodes(),
                                      [&](const Node* inner) { return AnyNested(*inner, test); });
         });
}

}  // namespace

std::optional<CallLayout> CallLayout::Of(const Node& node) {
  if (!node.status.ok() || node.def == nullptr || node.def->effect != Effect::kOfCallees)
    return std::nullopt;
  if (node.Is("While") || node.Is("StatelessWhile")) return CallLayout{.body = 1};
  if (node.Is("For")) return CallLayout{.first_input = 3, .first_argument = 1, .body = 0};
  const bool branches =
      node.Is("If") || node.Is("StatelessIf") || node.Is("Case") || node.Is("StatelessCase");
  return CallLayout{.first_input = branches ? 1 : 0};
}

std::vector<Callee> CalleesOf(const Node& node) {
  std::vector<Callee> callees;
  const std::optional<CallLayout> layout = CallLayout::Of(node);
  if (!layout.has_value()) return callees;
  std::vector<DataType> arguments(layout->first_argument, DataType::kInt32);
  arguments.insert(arguments.end(), node.input_types.begin() + layout->first_input,
                   node.input_types.end());
  for (const FunctionRef& function : FunctionAttrs(node))
    callees.push_back({function, arguments, node.output_types});
  if (layout->body == 1) callees.front().result_types.reset();
  return callees;
}

absl::StatusOr<std::unique_ptr<Region>> InstantiateCallee(const FunctionLibrary& library,
                                                          const Callee& callee) {
  ASSIGN_OR_RETURN(std::unique_ptr<Region> region, Instantiate(library, callee.function));
  std::vector<DataType> arguments;
  for (const Node* argument : region->arguments) arguments.push_back(argument->output_types[0]);
  const std::vector<DataType>& results = region->sink->input_types;
  if (arguments != callee.argument_types) {
    return InvalidArgument("function '%s' takes (%s), but is given (%s)", region->name,
                           absl::StrJoin(arguments, ", "),
                           absl::StrJoin(callee.argument_types, ", "));
  }
  if (!callee.result_types.has_value() && results.size() != 1) {
    return InvalidArgument("condition '%s' must return one tensor, but returns %d", region->name,
                           results.size());
  }
  if (callee.result_types.has_value() && results != *callee.result_types) {
    return InvalidArgument("function '%s' returns (%s), but (%s) is expected", region->name,
                           absl::StrJoin(results, ", "), absl::StrJoin(*callee.result_types, ", "));
  }
  return region;
}

void UpdateCallTypes(Node& node) {
  const CallLayout layout = CallLayout::Of(node).value_or(CallLayout());
  node.input_types.clear();
  for (const Edge& input : node.inputs) node.input_types.push_back(input.dtype());
  const std::vector<DataType> operands(node.input_types.begin() + layout.first_input,
                                       node.input_types.end());
  if (layout.is_loop()) {
    node.output_types = operands;
    node.attrs.Set("T", operands);
  } else {
    node.attrs.Set("Tin", operands);
    node.attrs.Set("Tout", node.output_types);
  }
  node.attrs.Erase("output_shapes");
}

bool MayWrite(const Node& node) {
  if (node.regions.empty() && node.def != nullptr && !node.def->is_stateful)
    return node.def->effect == Effect::kWrites;
  return AnyNested(node, [](const OpDef& def) { return def.effect == Effect::kWrites; });
}

bool IsPure(const Node& node) {
  return node.status.ok() && node.def != nullptr &&
         !AnyNested(node, [](const OpDef& def) { return def.effect != Effect::kNone; });
}

void ForEachRegion(Region& region, absl::FunctionRef<void(Region&)> visit) {
  visit(region);
  for (const Node* node : region.graph.nodes()) {
    for (const std::unique_ptr<Region>& inner : node->regions) {
      if (inner != nullptr) ForEachRegion(*inner, visit);
    }
  }
}

}  // namespace runnel

#include "common_runtime/placement/repeatability.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "framework/graph/op_def.h"
#include "framework/ops/variable_ops.h"

namespace runnel {
namespace {

using enum Repeatability;

// Whether the op is known to write only variables, or a stack that belongs to its own run. Any
// other op may write anything.
bool WritesOnlyVariables(const Node& node) {
  constexpr auto kPrefixes =
      std::to_array<std::string_view>({"Assign", "Resource", "Rng", "Stack", "Stateful"});
  return IsHandleForm(node.op) || std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return node.op.starts_with(prefix);
         });
}

Repeatability OfStep(const Step& step);

Repeatability OfSteps(const Plan& plan) {
  Repeatability worst = kFree;
  for (const Step& step : plan.steps) worst = std::max(worst, OfStep(step));
  return worst;
}

Repeatability OfStep(const Step& step) {
  const Node& node = *step.node;
  Repeatability worst = kFree;
  for (size_t i = 0; i < step.callees.size(); ++i) {
    // A function without a region is planned when it is first called, and is unknown until then.
    if (node.regions[i] == nullptr) return kNever;
    if (const Plan* callee = step.callees[i]->Peek()) worst = std::max(worst, OfSteps(*callee));
  }
  // A handle that is stored in a variable would lead to the session's real state, and not to the
  // copies.
  if (node.Is("ReadVariableOp") && node.output_types[0] == DataType::kResource) return kNever;
  if (node.def->effect == Effect::kReads && node.attrs.Find("seed2") != nullptr) return kOnCopies;
  if (node.def->effect != Effect::kWrites || node.Is("Assert") ||
      node.op.starts_with("CheckNumerics"))
    return worst;
  return WritesOnlyVariables(node) ? kOnCopies : kNever;
}

}  // namespace

Repeatability RepeatabilityOf(const Plan& plan) {
  const auto is_object = [](const Edge& edge) {
    return edge.dtype() == DataType::kResource || edge.dtype() == DataType::kVariant;
  };
  const auto takes_object = [&](Node* argument) { return is_object(argument->output()); };
  if (std::ranges::any_of(plan.region->arguments, takes_object) ||
      std::ranges::any_of(plan.region->results(), is_object))
    return kNever;
  return OfSteps(plan);
}

}  // namespace runnel

#include "compiler/lowering/variables.h"

#include <algorithm>
#include <set>

namespace runnel::lowering {
namespace {

void FindNamed(const Plan& plan, std::vector<VariableSource>& sources) {
  for (const Step& step : plan.steps) {
    if (step.node->Is("VarHandleOp") &&
        std::ranges::count(sources, VariableSource::Named(*step.node)) == 0)
      sources.push_back(VariableSource::Named(*step.node));
    for (const auto& callee : step.callees) {
      if (const Plan* inner = callee->Peek()) FindNamed(*inner, sources);
    }
  }
}

}  // namespace

VariableSource VariableSource::Named(const Node& handle_op) {
  return {.container = handle_op.attrs["container"].text(),
          .name = handle_op.attrs["shared_name"].text()};
}

std::vector<VariableSource> FindVariables(const Plan& plan) {
  std::set<int> handles;
  for (const Step& step : plan.steps) {
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      if (step.node->input_types[i] == DataType::kResource) handles.insert(step.inputs[i].slot);
    }
  }
  std::vector<VariableSource> sources;
  for (int i = 0; i < std::ssize(plan.arguments); ++i) {
    if (handles.contains(plan.arguments[i])) sources.push_back({i});
  }
  FindNamed(plan, sources);
  return sources;
}

}  // namespace runnel::lowering

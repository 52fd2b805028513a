#include "testing/stablehlo_cases.h"

#include <algorithm>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/graph_def.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/standard_ops.h"
#include "testing/test_model.h"

namespace runnel {

std::unique_ptr<Region> StableHloCase::ToRegion() const {
  auto region = std::make_unique<Region>();
  std::vector<Edge> arguments, outputs;
  for (const Tensor& input : inputs)
    arguments.push_back(
        AddArgument(*region, absl::StrCat("x", arguments.size()), input.dtype())->output());
  Node* call =
      GraphBuilder(region->graph, StandardOps()).AddNode("XlaCallModule", arguments, attrs);
  for (int i = 0; i < call->num_outputs(); ++i) outputs.push_back(call->output(i));
  SetResults(*region, outputs, {});
  return region;
}

absl::StatusOr<std::vector<Tensor>> StableHloCase::Run(SessionOptions options) const {
  return TestModel(*ToRegion(), FunctionLibrary(StandardOps()), options).Run(inputs);
}

const std::vector<StableHloCase>& StableHloCases() {
  static const auto* const cases = [] {
    auto* all = new std::vector<StableHloCase>;
    const GraphDef graph =
        ReadGraphDef("common_runtime/formats/stablehlo/testdata/cases.pb").value();
    // Each call follows its constants.
    StableHloCase next;
    for (const NodeDef& node : graph.nodes) {
      if (node.op == "Const") {
        (node.name.find("/want_") == std::string::npos ? next.inputs : next.results)
            .push_back(node.attrs["value"].literal().Expand().value());
        continue;
      }
      next.name = node.name.substr(0, node.name.find('/'));
      next.attrs = node.attrs;
      all->push_back(std::exchange(next, {}));
    }
    return all;
  }();
  return *cases;
}

StableHloCase FindStableHloCase(std::string_view name) {
  const auto found = std::ranges::find(StableHloCases(), name, &StableHloCase::name);
  if (found == StableHloCases().end()) throw std::logic_error(absl::StrCat("no case ", name));
  return *found;
}

}  // namespace runnel

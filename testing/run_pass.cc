#include "testing/run_pass.h"

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/legalize/legalize.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"
#include "framework/ops/standard_ops.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {

std::string RunPasses(std::initializer_list<Pass> passes, std::string_view text,
                      VariableTable* variables) {
  FunctionLibrary library(StandardOps());
  const std::unique_ptr<Region> region = ParseGraph(text, library);
  Legalizer(library, /*inline_calls=*/false).Run(*region);
  for (const Pass pass : passes) {
    pass(*region, {library.ops(), TestDevice(), variables});
    ForEachRegion(*region, Prune);
  }
  absl::Status fault;
  ForEachRegion(*region, [&](const Region& current) {
    fault.Update(current.status);
    fault.Update(CheckAcyclic(current));
    for (const Node* node : current.graph.nodes()) {
      if (node->def != nullptr) fault.Update(WithContext(CheckInputs(*node), node->Describe()));
    }
  });
  return fault.ok() ? PrintGraph(*region) : fault.ToString();
}

}  // namespace runnel

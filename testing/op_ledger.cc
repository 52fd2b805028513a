#include "testing/op_ledger.h"

#include <cstdlib>
#include <fstream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common_runtime/executor/tracer.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

// Notes the op of each step, and passes all on to the test's own tracer, if it has one.
struct OpsOfSteps final : Tracer {
  void BeginStep(const Node& node, int index) override {
    ops.insert(node.op);
    if (next != nullptr) next->BeginStep(node, index);
  }
  void BeginCall(const Region& region) override {
    if (next != nullptr) next->BeginCall(region);
  }
  void End() override {
    if (next != nullptr) next->End();
  }

  Tracer* next = nullptr;
  std::set<std::string> ops;
};

void AddOpsOfNodes(const Request& request, std::set<std::string>& ops) {
  std::vector<const Node*> pending(request.targets.begin(), request.targets.end());
  for (const Edge& fetch : request.fetches) pending.push_back(fetch.node);
  for (std::set<const Node*> seen; !pending.empty();) {
    const Node* const node = pending.back();
    pending.pop_back();
    if (!seen.insert(node).second) continue;
    ops.insert(node->op);
    ForEachSource(*node, [&](Node* source) { pending.push_back(source); });
  }
}

}  // namespace

absl::Status RunAndEnterInLedger(Session& session, const Request& request,
                                 std::span<const Tensor> inputs, std::span<Tensor> outputs,
                                 RunOptions options) {
  const char* const path = std::getenv(kOpLedgerVariable);
  if (path == nullptr) return session.Run(request, inputs, outputs, options);

  OpsOfSteps steps;
  steps.next = std::exchange(options.tracer, &steps);
  RETURN_IF_ERROR(session.Run(request, inputs, outputs, options));
  AddOpsOfNodes(request, steps.ops);
  std::ofstream ledger(path, std::ios::app);
  for (const std::string& op : steps.ops) ledger << op << '\n';
  return absl::OkStatus();
}

}  // namespace runnel

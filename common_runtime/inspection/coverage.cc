#include "common_runtime/inspection/coverage.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/instantiate.h"
#include "common_runtime/graph/named_functions.h"
#include "common_runtime/legalize/legalize.h"
#include "framework/base/errors.h"
#include "framework/execution/stored_function.h"

namespace runnel {
namespace {

bool NeedsNoKernel(const Node& node) {
  return node.def == nullptr || node.op.starts_with("Placeholder") || node.Is("ControlTrigger") ||
         node.Is("Enter");
}

class Survey {
 public:
  Survey(FunctionLibrary library, const Device& device)
      : library_(std::move(library)), device_(device) {}

  absl::Status Visit(std::unique_ptr<Region> root) {
    pending_.push_back(std::move(root));
    while (!pending_.empty()) {
      const std::unique_ptr<Region> region = std::move(pending_.back());
      pending_.pop_back();
      Legalizer(library_, /*inline_calls=*/true).Run(*region);
      ForEachRegion(*region, [&](const Region& current) {
        if (!absl::IsUnimplemented(current.status)) fault_.Update(current.status);
        for (const Node* node : current.graph.nodes()) VisitNode(*node);
      });
    }
    return missing.empty() ? fault_ : absl::OkStatus();
  }

  std::map<std::string, OpUse> missing;

 private:
  void VisitNode(const Node& node) {
    if (absl::IsUnimplemented(node.status))
      return Note(
          node.def == nullptr ? node.op : absl::StrCat(node.op, " (", node.status.message(), ")"),
          node);
    if (!node.status.ok() || NeedsNoKernel(node)) return;
    const absl::StatusOr<std::unique_ptr<Kernel>> kernel = device_.kernels.Create(node);
    if (!kernel.ok()) {
      Note(absl::StrCat(node.op, " for ",
                        node.input_types.empty() ? node.output_types[0] : node.input_types[0]),
           node);
    }
    const std::vector<Callee> callees = CalleesOf(node);
    for (size_t i = 0; i < callees.size(); ++i) {
      if (node.regions[i] == nullptr && visited_.insert(callees[i].function.name).second)
        VisitLater(InstantiateCallee(library_, callees[i]));
    }
    if (!kernel.ok() || dynamic_cast<const KernelWithFunctions*>(kernel->get()) == nullptr) return;
    for (const FunctionRef& function : FunctionAttrs(node)) {
      if (visited_.insert(function.name).second) VisitLater(Instantiate(library_, function));
    }
  }

  void VisitLater(absl::StatusOr<std::unique_ptr<Region>> function) {
    fault_.Update(function.status());
    if (function.ok()) pending_.push_back(*std::move(function));
  }

  void Note(const std::string& what, const Node& node) {
    OpUse& use = missing[what];
    if (use.count++ == 0) use.example = node.name;
  }

  FunctionLibrary library_;
  const Device& device_;
  std::vector<std::unique_ptr<Region>> pending_;
  // These are the functions that the legalizer leaves for run time.
  std::set<std::string> visited_;
  absl::Status fault_;
};

}  // namespace

absl::StatusOr<std::map<std::string, OpUse>> FindMissingOps(const ModelGraph& graph,
                                                            const Request& request,
                                                            const Device& device) {
  std::vector<DataType> feed_types;
  for (const Edge& feed : request.feeds) feed_types.push_back(feed.dtype());
  // The outputs of an unknown op cannot be fetched, but its node can be reached.
  std::vector<Edge> fetches;
  std::vector<Node*> targets(request.targets.begin(), request.targets.end());
  for (const Edge& fetch : request.fetches) {
    const bool is_fed = std::ranges::count(request.feeds, fetch) > 0;
    if (fetch.node->status.ok()) fetches.push_back(fetch);
    if (!fetch.node->status.ok() && !is_fed) targets.push_back(fetch.node);
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Region> region,
                   Cut({request.feeds, fetches, targets}, feed_types));
  Survey survey(graph.Read().library, device);
  RETURN_IF_ERROR(survey.Visit(std::move(region)));
  return std::move(survey.missing);
}

}  // namespace runnel

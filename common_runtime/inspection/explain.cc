#include "common_runtime/inspection/explain.h"

#include <memory>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "common_runtime/session/planner.h"
#include "framework/base/errors.h"
#include "framework/ops/transfer_ops.h"

namespace runnel {
namespace {

struct Counts {
  int host = 0, device = 0, weights = 0, to_device = 0, to_host = 0;
};

void AppendStep(const Node& node, int depth, Counts& counts, std::string& out) {
  const char* where = "copy";
  std::string what = absl::StrFormat("%s %s", node.op, node.name);
  if (node.Is(kCopyToDeviceOp) || node.Is(kCopyToHostOp)) {
    const bool once = node.attrs[kIsWeightAttr].boolean(), back = node.Is(kCopyToHostOp);
    ++(back ? counts.to_host : once ? counts.weights : counts.to_device);
    what = absl::StrFormat("%s to the %s", node.inputs[0].name(),
                           back   ? "host"
                           : once ? "GPU, once"
                                  : "GPU");
  } else {
    where = node.on_device ? "gpu" : "cpu";
    ++(node.on_device ? counts.device : counts.host);
  }
  absl::StrAppendFormat(&out, "%-5s%*s%s\n", where, 2 * depth, "", absl::Utf8SafeCEscape(what));
}

void AppendPlan(const Plan& plan, int depth, Counts& counts, std::string& out) {
  for (const Step& step : plan.steps) {
    AppendStep(*step.node, depth, counts, out);
    for (size_t i = 0; i < step.callees.size(); ++i) {
      const Region* region = step.node->regions[i].get();
      const absl::StatusOr<const Plan*> callee =
          region == nullptr ? nullptr : step.callees[i]->Get();
      const std::string title =
          region == nullptr ? "a function that is planned when it is first called"
          : callee.ok()     ? absl::StrFormat("function %s", region->name)
                            : absl::StrFormat("function %s, which fails: %s", region->name,
                                              callee.status().message());
      absl::StrAppendFormat(&out, "%*s%s\n", 2 * depth + 7, "", absl::Utf8SafeCEscape(title));
      if (callee.value_or(nullptr) != nullptr) AppendPlan(**callee, depth + 2, counts, out);
    }
  }
}

}  // namespace

absl::StatusOr<std::string> Explain(Session& session, const Request& request) {
  std::vector<DataType> feed_types;
  for (const Edge& feed : request.feeds) feed_types.push_back(feed.dtype());
  ASSIGN_OR_RETURN(std::unique_ptr<Region> region, Cut(request, feed_types));
  const SessionOptions& options = session.options();
  ASSIGN_OR_RETURN(const std::unique_ptr<Planner> planner,
                   Planner::PlanWhole(std::move(region), session.graph().Read().library,
                                      {options.device, options.optimize, &session.variables()}));
  std::string out;
  Counts counts;
  AppendPlan(planner->plan(), 0, counts, out);
  absl::StrAppendFormat(&out,
                        "\nSteps: %d on the CPU, %d on the GPU. Copies: %d to the GPU, %d to the "
                        "host, %d of weights.\n",
                        counts.host, counts.device, counts.to_device, counts.to_host,
                        counts.weights);
  return out;
}

}  // namespace runnel

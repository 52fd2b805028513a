#include "api/engine/check_signatures.h"

#include "absl/strings/str_join.h"
#include "common_runtime/inspection/coverage.h"
#include "common_runtime/inspection/readiness.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

struct Ends {
  std::vector<Edge> feeds, fetches;
};

absl::Status CheckOps(const LoadedModel& model, const Signature& signature, Ends& ends) {
  ASSIGN_OR_RETURN(ends.feeds, FindEdges(model.graph(), signature.inputs));
  ASSIGN_OR_RETURN(ends.fetches, FindEdges(model.graph(), signature.outputs));
  ASSIGN_OR_RETURN(const auto missing,
                   FindMissingOps(model.graph(), {ends.feeds, ends.fetches}, CpuDevice()));
  if (missing.empty()) return absl::OkStatus();
  const auto append_op = [](std::string* out, const auto& use) { out->append(use.first); };
  return Unimplemented("Runnel lacks %s", absl::StrJoin(missing, ", ", append_op));
}

}  // namespace

std::vector<absl::Status> CheckSignatures(const LoadedModel& model) {
  std::vector<Ends> all_ends(model.meta().signatures.size());
  std::vector<absl::Status> statuses;
  std::vector<Request> requests;
  for (const auto& [name, signature] : model.meta().signatures) {
    Ends& ends = all_ends[statuses.size()];
    statuses.push_back(CheckOps(model, signature, ends));
    requests.push_back({ends.feeds, ends.fetches});
  }
  const std::vector<absl::Status> readiness = CheckReadiness(model.session(), requests);
  for (size_t i = 0; i < statuses.size(); ++i) statuses[i].Update(readiness[i]);
  return statuses;
}

}  // namespace runnel

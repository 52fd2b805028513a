#include <map>
#include <string>
#include <vector>

#include "common_runtime/inspection/explain.h"
#include "common_runtime/loading/loader.h"
#include "framework/base/errors.h"
#include "framework/platform/float_mode.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"
#include "tools/command/memory_report.h"

namespace runnel {

namespace {

using Detail = ManagedPlan::Detail;

absl::StatusOr<std::string> ExplainCompiler(const CommandOptions& options, const Job& job,
                                            Detail detail) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const ManagedPlan> managed,
                   job.model.Prepare(job.signature, job.inputs));
  // Only a run shows the shapes of the parts, and invented inputs might keep a loop going for ever.
  if (!options.inputs.empty()) RETURN_IF_ERROR(job.Run().status());
  if (managed != nullptr) return managed->Explain(detail);
  return detail == Detail::kSummary ? "Nothing is compiled.\n" : "";
}

}  // namespace

absl::Status ExplainCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(const Job job, Job::Load(options, /*invents_inputs=*/true));
  const ScopedFloatMode float_mode;
  if (!options.listing.empty()) {
    const std::map<std::string, Detail> details = {{"ir", Detail::kIr},
                                                   {"schedule", Detail::kSchedule},
                                                   {"assembly", Detail::kAssembly},
                                                   {"graphviz", Detail::kGraphviz},
                                                   {"gpu-schedule", Detail::kGpuSchedule},
                                                   {"ptx", Detail::kPtx}};
    ASSIGN_OR_RETURN(out, ExplainCompiler(options, job, details.at(options.listing)));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::vector<Edge> feeds,
                   FindEdges(job.model.graph(), job.signature.inputs));
  ASSIGN_OR_RETURN(const std::vector<Edge> fetches,
                   FindEdges(job.model.graph(), job.signature.outputs));
  ASSIGN_OR_RETURN(out, Explain(job.model.session(), {feeds, fetches}));
  const absl::StatusOr<std::string> compiled = ExplainCompiler(options, job, Detail::kSummary);
  if (!options.inputs.empty()) RETURN_IF_ERROR(compiled.status());
  out += "\n" +
         compiled.value_or("Zeros do not do as inputs; give --input to see what is compiled.\n");
  out += "\n" + DescribeMemory(job.model.session().memory_use());
  return absl::OkStatus();
}

}  // namespace runnel

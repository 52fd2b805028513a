#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common_runtime/inspection/coverage.h"
#include "common_runtime/inspection/readiness.h"
#include "common_runtime/loading/loader.h"
#include "framework/base/errors.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"

namespace runnel {
namespace {

// Loading the model, or one of its signatures.
struct Part {
  Request request() const { return {feeds, fetches, targets}; }

  std::string title;
  std::vector<Edge> feeds = {}, fetches = {};
  std::vector<Node*> targets = {};
  std::string problem = {};  // The rest of its report, or empty if it is sound.
};

Part Loading(const LoadedModel& model) {
  Part part = {"loading"};
  std::vector<std::string> ops = model.meta().init_ops;
  ops.push_back(model.meta().restore_op);
  for (const std::string& op : ops) {
    if (Node* node = model.graph().FindNode(op.substr(0, op.rfind(':'))))
      part.targets.push_back(node);
  }
  return part;
}

absl::StatusOr<Part> Calling(const LoadedModel& model, const std::string& name,
                             const Signature& signature) {
  Part part = {"signature " + name};
  ASSIGN_OR_RETURN(part.feeds, FindEdges(model.graph(), signature.inputs));
  ASSIGN_OR_RETURN(part.fetches, FindEdges(model.graph(), signature.outputs));
  return part;
}

void NoteFailure(const absl::Status& status, Part& part) {
  if (!status.ok() && part.problem.empty())
    part.problem = absl::StrCat("fails\n  ", status.ToString(), "\n");
}

void NoteMissingOps(const LoadedModel& model, Part& part) {
  const auto missing = FindMissingOps(model.graph(), part.request(), CpuDevice());
  NoteFailure(missing.status(), part);
  if (!missing.ok() || missing->empty()) return;
  part.problem = "Runnel lacks\n";
  for (const auto& [op, use] : *missing)
    absl::StrAppendFormat(&part.problem, "  %-32s %d node%s, such as '%s'\n", op, use.count,
                          use.count == 1 ? "" : "s", use.example);
}

absl::Status Open(LoadedModel& model, Settings settings) {
  settings.device = "cpu";
  ASSIGN_OR_RETURN(SessionOptions options, MakeSessionOptions(settings));
  options.resources = std::make_shared<ResourceTable>();
  return model.Open(options);
}

// A signature that is not asked about may still be the one that gives a variable its value.
void NoteUnreadiness(const LoadedModel& model, std::vector<Part>& calls) {
  std::vector<Part> others;
  for (const auto& [name, signature] : model.meta().signatures) {
    absl::StatusOr<Part> part = Calling(model, name, signature);
    if (part.ok() && std::ranges::count(calls, part->title, &Part::title) == 0)
      others.push_back(*std::move(part));
  }
  std::vector<Request> requests;
  for (const std::vector<Part>* parts : {&calls, &others}) {
    for (const Part& part : *parts) requests.push_back(part.request());
  }
  const std::vector<absl::Status> statuses = CheckReadiness(model.session(), requests);
  for (size_t i = 0; i < calls.size(); ++i) NoteFailure(statuses[i], calls[i]);
}

}  // namespace

absl::Status CheckCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(LoadedModel model, LoadedModel::Read(options.model, options.tags));
  std::map<std::string, Signature> signatures = model.meta().signatures;
  if (!options.signature.empty() || !options.output_tensors.empty()) {
    ASSIGN_OR_RETURN(const Signature chosen, ChooseSignature(model, options));
    signatures = {{options.signature.empty() ? "of the given outputs" : options.signature, chosen}};
  }
  std::vector<Part> parts;
  for (const auto& [name, signature] : signatures) {
    ASSIGN_OR_RETURN(parts.emplace_back(), Calling(model, name, signature));
    NoteMissingOps(model, parts.back());
  }
  Part loading = Loading(model);
  NoteMissingOps(model, loading);
  if (loading.problem.empty()) NoteFailure(Open(model, options.settings), loading);
  if (loading.problem.empty()) NoteUnreadiness(model, parts);

  const std::string sound = loading.problem.empty() ? "ok\n" : "lacks no op\n";
  parts.insert(parts.begin(), std::move(loading));
  for (const Part& part : parts)
    absl::StrAppend(&out, part.title, ": ", part.problem.empty() ? sound : part.problem);
  return std::ranges::all_of(parts, [](const Part& part) { return part.problem.empty(); })
             ? absl::OkStatus()
             : FailedPrecondition("Runnel cannot run the model");
}

}  // namespace runnel

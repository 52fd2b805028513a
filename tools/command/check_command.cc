#include "absl/strings/str_cat.h"
#include "common_runtime/coverage.h"
#include "common_runtime/loader.h"
#include "framework/errors.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"

namespace runnel {
namespace {

// Returns whether nothing is missing.
absl::StatusOr<bool> Report(const LoadedModel& model, const std::string& title,
                            const Request& request, std::string& out) {
  const auto missing = FindMissingOps(model.graph(), request, CpuDevice());
  RETURN_IF_ERROR(WithContext(missing.status(), title));
  absl::StrAppend(&out, title, missing->empty() ? ": ok\n" : ": Runnel lacks\n");
  for (const auto& [op, use] : *missing)
    absl::StrAppendFormat(&out, "  %-32s %d node%s, such as '%s'\n", op, use.count,
                          use.count == 1 ? "" : "s", use.example);
  return missing->empty();
}

}  // namespace

absl::Status CheckCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(const LoadedModel model, LoadedModel::Read(options.model, options.tags));
  std::map<std::string, Signature> signatures = model.meta().signatures;
  if (!options.signature.empty() || !options.output_tensors.empty()) {
    ASSIGN_OR_RETURN(const Signature chosen, ChooseSignature(model, options));
    signatures = {{options.signature.empty() ? "of the given outputs" : options.signature, chosen}};
  }
  std::vector<Node*> start_up;
  for (const std::string& op : {model.meta().restore_op, model.meta().init_op}) {
    if (Node* node = model.graph().FindNode(op.substr(0, op.rfind(':')))) start_up.push_back(node);
  }
  ASSIGN_OR_RETURN(bool complete, Report(model, "loading", {.targets = start_up}, out));
  for (const auto& [name, signature] : signatures) {
    ASSIGN_OR_RETURN(const std::vector<Edge> feeds, FindEdges(model.graph(), signature.inputs));
    ASSIGN_OR_RETURN(const std::vector<Edge> fetches, FindEdges(model.graph(), signature.outputs));
    ASSIGN_OR_RETURN(const bool runs, Report(model, "signature " + name, {feeds, fetches}, out));
    complete = complete && runs;
  }
  return complete ? absl::OkStatus() : Unimplemented("the model needs ops that Runnel lacks");
}

}  // namespace runnel

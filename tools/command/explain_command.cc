#include <string>
#include <vector>

#include "common_runtime/explain.h"
#include "common_runtime/float_mode.h"
#include "common_runtime/loader.h"
#include "framework/errors.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"

namespace runnel {

absl::Status ExplainCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(LoadedModel model, LoadedModel::Read(options.model, options.tags));
  ASSIGN_OR_RETURN(const Signature signature, ChooseSignature(model, options));
  RETURN_IF_ERROR(model.Open(options.settings));
  ASSIGN_OR_RETURN(const std::vector<Edge> feeds, FindEdges(model.graph(), signature.inputs));
  ASSIGN_OR_RETURN(const std::vector<Edge> fetches, FindEdges(model.graph(), signature.outputs));
  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(out, Explain(model.session(), {feeds, fetches}));
  return absl::OkStatus();
}

}  // namespace runnel

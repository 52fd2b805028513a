#include <unistd.h>

#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/inspection/extract.h"
#include "framework/base/errors.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"

namespace runnel {
namespace {

namespace fs = std::filesystem;

// The folder appears whole or not at all.
absl::Status WriteSavedModel(const std::string& folder, const std::string& bytes, bool force) {
  const std::string target = fs::absolute(folder).lexically_normal().string(),
                    stem = target.ends_with('/') ? target.substr(0, target.size() - 1) : target;
  const std::string partial = absl::StrCat(stem, ".partial-", getpid());
  std::error_code error;
  if (!fs::create_directory(partial, error))
    return absl::ErrnoToStatus(error.value(), absl::StrCat("cannot make '", folder, "'"));
  absl::Status status = WriteFile(JoinPath(partial, "saved_model.pb"), bytes);
  if (status.ok())
    status = Rename(partial, stem, force && Exists(stem) ? IfPresent::kSwap : IfPresent::kFail);
  fs::remove_all(partial, error);
  return status;
}

}  // namespace

absl::Status ExtractCommand(const CommandOptions& options, std::string& out) {
  const bool is_graph = absl::EndsWithIgnoreCase(options.output, ".pb");
  if (absl::EndsWithIgnoreCase(options.output, ".pbtxt"))
    return InvalidArgument("the output must be a .pb file or a folder; text is not written");
  if (Exists(options.output) && !options.force)
    return AlreadyExists("'%s' exists; pass --force to replace it", options.output);
  if (Exists(options.output) && !is_graph && !Exists(JoinPath(options.output, "saved_model.pb"))) {
    return AlreadyExists("'%s' exists and is not a SavedModel, so even --force will not replace it",
                         options.output);
  }
  ASSIGN_OR_RETURN(LoadedModel model, LoadedModel::Read(options.model, options.tags));
  ASSIGN_OR_RETURN(const Signature signature, ChooseSignature(model, options));
  RETURN_IF_ERROR(model.Open(options.settings));
  model.session().variables().MarkFinal();
  ASSIGN_OR_RETURN(const Extract extract, ExtractGraph(model.session(), signature));
  ASSIGN_OR_RETURN(const std::string bytes,
                   is_graph ? SerializeGraphDef(extract.graph)
                            : SerializeSavedModel(extract.graph, extract.signature));
  RETURN_IF_ERROR(is_graph ? WriteFile(options.output, bytes,
                                       options.force ? IfPresent::kReplace : IfPresent::kFail)
                           : WriteSavedModel(options.output, bytes, options.force));
  for (const auto& [role, tensors] :
       {std::pair{"input ", &extract.signature.inputs}, {"output", &extract.signature.outputs}}) {
    for (const auto& [key, info] : *tensors)
      absl::StrAppend(&out, role, " ", info.tensor, "  ", info.dtype, info.shape, "\n");
  }
  return absl::OkStatus();
}

}  // namespace runnel

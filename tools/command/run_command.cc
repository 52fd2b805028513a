#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "framework/tensor/tensor_text.h"
#include "tools/command/commands.h"
#include "tools/command/job.h"
#include "tools/command/json_tensor.h"
#include "tools/command/npy.h"

namespace runnel {
namespace {

constexpr int64_t kShownElements = 10;

std::string Statistics(const Tensor& tensor) {
  std::string text;
  VisitType<float, double, int32_t, int64_t, uint8_t>(tensor.dtype(), [&]<typename T>() {
    double least = INFINITY, most = -INFINITY, sum = 0;
    int64_t nans = 0;
    for (const auto element : tensor.flat<T>()) {
      const auto value = static_cast<double>(element);
      nans += std::isnan(value) ? 1 : 0;
      least = std::min(least, value);
      most = std::max(most, value);
      sum += value;
    }
    text =
        absl::StrCat("  min ", least, "  max ", most,
                     nans > 0 ? absl::StrCat("  ", nans, " NaN")
                              : absl::StrCat("  mean ", sum / static_cast<double>(tensor.size())));
  });
  return text;
}

// A key comes from the model, and must not steer where the file goes.
std::string FileNameFor(std::string key) {
  std::ranges::replace_if(
      key, [](char letter) { return letter == '/' || static_cast<unsigned char>(letter) < ' '; },
      '_');
  return key + ".npy";
}

// This comes before the run, which may be long, and before any file is written.
absl::Status CheckNothingIsReplaced(const Signature& signature, const std::string& folder) {
  for (const auto& [key, info] : signature.outputs) {
    if (const std::string path = JoinPath(folder, FileNameFor(key)); Exists(path))
      return AlreadyExists("'%s' exists; pass --force to replace it", path);
  }
  return absl::OkStatus();
}

absl::Status WriteOutputs(const LoadedModel::Tensors& outputs, const std::string& folder,
                          IfPresent if_present) {
  std::map<std::string, std::string> files;
  for (const auto& [key, tensor] : outputs) {
    absl::StatusOr<std::string> bytes = SerializeNpy(tensor);
    RETURN_IF_ERROR(WithContext(bytes.status(), absl::StrCat("output '", key, "'")));
    if (!files.emplace(FileNameFor(key), *std::move(bytes)).second)
      return InvalidArgument("two outputs would be written to '%s'; use --json", FileNameFor(key));
  }
  RETURN_IF_ERROR(MakeFolders(folder));
  for (const auto& [name, bytes] : files)
    RETURN_IF_ERROR(WriteFile(JoinPath(folder, name), bytes, if_present));
  return absl::OkStatus();
}

}  // namespace

absl::Status RunCommand(const CommandOptions& options, std::string& out) {
  ASSIGN_OR_RETURN(const Job job, Job::Load(options, /*invents_inputs=*/false));
  const std::string& folder = options.output_folder;
  if (!folder.empty() && !options.force)
    RETURN_IF_ERROR(CheckNothingIsReplaced(job.signature, folder));
  ASSIGN_OR_RETURN(const LoadedModel::Tensors outputs, job.Run());
  if (!folder.empty())
    RETURN_IF_ERROR(
        WriteOutputs(outputs, folder, options.force ? IfPresent::kReplace : IfPresent::kFail));
  if (options.json) {
    ASSIGN_OR_RETURN(out, FormatJsonTensors(outputs));
    return absl::OkStatus();
  }
  for (const auto& [key, tensor] : outputs) {
    absl::StrAppend(&out, key, ": ", tensor.Describe(),
                    tensor.size() > kShownElements ? Statistics(tensor) : "", "\n");
    if (tensor.size() > 0)
      absl::StrAppend(&out, "  ", SummarizeElements(tensor, kShownElements), "\n");
  }
  return absl::OkStatus();
}

}  // namespace runnel

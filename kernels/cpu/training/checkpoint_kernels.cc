#include <algorithm>
#include <string>
#include <vector>

#include "common_runtime/formats/checkpoint.h"
#include "common_runtime/formats/checkpoint_writer.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/variable_ops.h"
#include "kernels/cpu/training/family.h"

namespace runnel {

namespace {

constexpr int kFirstTensor = 3;  // After the prefix, the names and the slices.

const std::string& Text(const KernelContext& c, int input, int64_t index = 0) {
  return c.input(input).data<std::string>()[index];
}

absl::Status CheckListing(const KernelContext& c, int tensors) {
  if (c.input(0).size() == 1 && c.input(1).size() == tensors && c.input(2).size() == tensors)
    return absl::OkStatus();
  return InvalidArgument("it needs one prefix, and a name and slice for each of %d tensors",
                         tensors);
}

// The local form of a prefix under which the graph may write a checkpoint.
absl::StatusOr<std::string> WritablePrefix(KernelContext& c, const std::string& prefix) {
  RETURN_IF_ERROR(c.run().files->ForWriting(IndexPath(prefix)).status());
  return LocalPath(prefix);
}

absl::Status Restore(KernelContext& c) {
  RETURN_IF_ERROR(CheckListing(c, c.num_outputs()));
  ASSIGN_OR_RETURN(const Checkpoint checkpoint, Checkpoint::Open(Text(c, 0), *c.run().files));
  const std::vector<int> originals =
      checkpoint.FindLikelyDuplicates(c.input(1).flat<std::string>());
  const auto restore = [&](int i) -> absl::Status {
    if (c.output_dtype(i) == DataType::kBool &&
        std::ranges::binary_search(c.attr(kSkippedOutputsAttr).integers(), i)) {
      c.output(i) = Tensor::Scalar(false);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(c.output(i),
                     originals[i] != i && Text(c, 2, i).empty()
                         ? checkpoint.ReadOrShare(Text(c, 1, i), c.output(originals[i]))
                         : checkpoint.Read(Text(c, 1, i), Text(c, 2, i)));
    if (c.output(i).dtype() == c.output_dtype(i)) return absl::OkStatus();
    return InvalidArgument("the checkpoint has %v for '%s', but the graph wants %v",
                           c.output(i).dtype(), Text(c, 1, i), c.output_dtype(i));
  };
  std::vector<absl::Status> statuses(c.num_outputs());
  for (const bool of_duplicates : {false, true}) {
    c.workers().Run(c.num_outputs(), [&](int64_t i, int /*worker*/) {
      if ((originals[i] != i) == of_duplicates) statuses[i] = restore(static_cast<int>(i));
    });
  }
  for (const absl::Status& status : statuses) RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

absl::Status Save(KernelContext& c) {
  const int tensors = c.num_inputs() - kFirstTensor;
  RETURN_IF_ERROR(CheckListing(c, tensors));
  ASSIGN_OR_RETURN(const std::string prefix, WritablePrefix(c, Text(c, 0)));
  CheckpointWriter writer;
  for (int i = 0; i < tensors; ++i)
    RETURN_IF_ERROR(writer.Add(Text(c, 1, i), c.input(kFirstTensor + i), Text(c, 2, i)));
  return writer.Write(prefix);
}

absl::Status Merge(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::string merged, WritablePrefix(c, Text(c, 1)));
  std::vector<std::string> parts;
  for (const std::string& given : c.input(0).flat<std::string>()) {
    ASSIGN_OR_RETURN(const std::string prefix, WritablePrefix(c, given));
    if (!c.attr("allow_missing_files").boolean() || Exists(IndexPath(prefix)))
      parts.push_back(prefix);
  }
  RETURN_IF_ERROR(MergeCheckpoints(parts, merged));
  if (c.attr("delete_old_dirs").boolean()) {
    for (const std::string& prefix : parts) RemoveIfEmpty(FolderOf(prefix));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterCheckpointKernels(KernelRegistry& kernels) {
  kernels.Add("RestoreV2", Restore, Outputs::kSetByKernel);
  kernels.Add("SaveV2", Save);
  kernels.Add("MergeV2Checkpoints", Merge);
}

}  // namespace runnel

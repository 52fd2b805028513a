#include "tools/command/job.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "tools/command/inputs.h"

namespace runnel {
namespace {

using Tensors = LoadedModel::Tensors;

absl::StatusOr<Tensor> InventInput(const std::string& key, const TensorInfo& info) {
  if (!info.shape.has_rank())
    return InvalidArgument("input '%s' may have any rank, so it must be given with --input", key);
  Shape shape;
  for (const int64_t size : info.shape.dims()) shape.Append(size == kUnknownDim ? 1 : size);
  ASSIGN_OR_RETURN(Tensor zeros, Tensor::Allocate(info.dtype, shape));
  Clear(zeros);
  return zeros;
}

}  // namespace

absl::StatusOr<Signature> ChooseSignature(const LoadedModel& model, const CommandOptions& options) {
  Signature signature;
  if (options.input_tensors.empty() || options.output_tensors.empty()) {
    ASSIGN_OR_RETURN(const Signature* named, model.FindSignature(options.signature));
    signature = *named;
  }
  if (!options.input_tensors.empty()) {
    ASSIGN_OR_RETURN(signature.inputs, model.DescribeTensors(options.input_tensors));
  }
  if (!options.output_tensors.empty()) {
    ASSIGN_OR_RETURN(signature.outputs, model.DescribeTensors(options.output_tensors));
  }
  return signature;
}

absl::StatusOr<Job> Job::Load(const CommandOptions& options, bool invents_inputs) {
  Job job;
  CommandOptions chosen = options;
  ASSIGN_OR_RETURN(chosen.signature, SignatureFor(options.inputs, options.signature));
  ASSIGN_OR_RETURN(job.model, LoadedModel::Read(options.model, options.tags));
  ASSIGN_OR_RETURN(job.signature, ChooseSignature(job.model, chosen));
  ASSIGN_OR_RETURN(job.inputs, ReadInputs(options.inputs, job.signature));
  for (const auto& [key, info] : job.signature.inputs) {
    if (!invents_inputs || job.inputs.contains(key)) continue;
    ASSIGN_OR_RETURN(job.inputs[key], InventInput(key, info));
  }
  RETURN_IF_ERROR(job.model.Open(options.settings));
  return job;
}

absl::StatusOr<Tensors> Job::Run() const { return model.Run(signature, inputs); }

}  // namespace runnel

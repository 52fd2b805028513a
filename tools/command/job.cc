#include "tools/command/job.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/formats/file.h"
#include "framework/errors.h"
#include "tools/command/json_tensor.h"
#include "tools/command/npy.h"

namespace runnel {
namespace {

using Tensors = LoadedModel::Tensors;

bool NamesFile(std::string_view text) {
  return text.ends_with(".npy") || text.ends_with(".npz") || text.ends_with(".json");
}

template <typename T>
absl::StatusOr<T> InFile(const std::string& path, absl::StatusOr<T> result) {
  RETURN_IF_ERROR(WithContext(result.status(), absl::StrCat("'", path, "'")));
  return result;
}

absl::StatusOr<Tensor> ReadValue(const std::string& key, const std::string& value, DataType dtype) {
  if (!NamesFile(value)) {
    // Text needs no quotes, unless it looks like JSON's own string or list.
    if (dtype == DataType::kString && !value.starts_with('"') && !value.starts_with('['))
      return Tensor::Scalar(value);
    absl::StatusOr<Tensor> literal = ParseJsonTensor(value, dtype);
    if (!literal.ok() && Exists(value))
      return InvalidArgument("'%s' must be a .npy, .npz or .json file", value);
    return literal;
  }
  if (value.ends_with(".npz")) {
    ASSIGN_OR_RETURN(const Tensors arrays, ReadNpz(value));
    if (arrays.size() != 1 && !arrays.contains(key))
      return InvalidArgument("'%s' has %d arrays, and none of that name", value, arrays.size());
    return arrays.size() == 1 ? arrays.begin()->second : arrays.at(key);
  }
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(value));
  return InFile(value, value.ends_with(".npy") ? ParseNpy(bytes) : ParseJsonTensor(bytes, dtype));
}

absl::StatusOr<Tensors> ReadArgument(const std::string& argument, const Signature& signature) {
  const size_t equals = argument.find('=');
  const bool is_bare_file =
      NamesFile(argument) && (equals == std::string::npos || Exists(argument));
  if (is_bare_file && argument.ends_with(".npz")) return ReadNpz(argument);
  if (is_bare_file && argument.ends_with(".json")) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(argument));
    // Like a .npy file, one that holds no object is the value of the only input.
    if (absl::StrContains(text, '{') || signature.inputs.size() != 1)
      return InFile(argument, ParseJsonInputs(text, signature));
  }
  const bool has_key = !is_bare_file && equals != std::string::npos;
  if (!has_key && signature.inputs.size() != 1) {
    return InvalidArgument("'%s' must be KEY=VALUE; the model takes %s", argument,
                           DescribeInputs(signature));
  }
  const std::string key = has_key ? argument.substr(0, equals) : signature.inputs.begin()->first;
  ASSIGN_OR_RETURN(const TensorInfo* info, FindInput(signature, key));
  const absl::StatusOr<Tensor> tensor =
      ReadValue(key, has_key ? argument.substr(equals + 1) : argument, info->dtype);
  RETURN_IF_ERROR(WithContext(tensor.status(), absl::StrCat("input '", key, "'")));
  return Tensors{{key, *tensor}};
}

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
  job.timeout_seconds = options.timeout_seconds;
  ASSIGN_OR_RETURN(job.model, LoadedModel::Read(options.model, options.tags));
  ASSIGN_OR_RETURN(job.signature, ChooseSignature(job.model, options));
  for (const std::string& argument : options.inputs) {
    ASSIGN_OR_RETURN(Tensors given, ReadArgument(argument, job.signature));
    job.inputs.merge(given);
    if (!given.empty()) return InvalidArgument("input '%s' is given twice", given.begin()->first);
  }
  for (const auto& [key, info] : job.signature.inputs) {
    if (!invents_inputs || job.inputs.contains(key)) continue;
    ASSIGN_OR_RETURN(job.inputs[key], InventInput(key, info));
  }
  RETURN_IF_ERROR(job.model.Open(options.settings));
  return job;
}

absl::StatusOr<Tensors> Job::Run(Tracer* tracer) const {
  RunOptions options = {.tracer = tracer};
  if (timeout_seconds.has_value())
    options.limits.deadline =
        DeadlineAfter(std::chrono::milliseconds(static_cast<int64_t>(*timeout_seconds * 1e3)));
  return model.Run(signature, inputs, options);
}

}  // namespace runnel

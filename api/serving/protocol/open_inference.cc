#include "api/serving/protocol/open_inference.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

constexpr std::string_view kNoDatatype = "INVALID";

}  // namespace

std::string_view ServerVersion() { return RUNNEL_VERSION; }

std::string_view DatatypeName(DataType dtype) {
  using enum DataType;
  constexpr std::pair<DataType, std::string_view> kNames[] = {
      {kFloat32, "FP32"}, {kFloat64, "FP64"},  {kFloat16, "FP16"},  {kBfloat16, "BF16"},
      {kInt8, "INT8"},    {kInt16, "INT16"},   {kInt32, "INT32"},   {kInt64, "INT64"},
      {kUint8, "UINT8"},  {kUint16, "UINT16"}, {kUint32, "UINT32"}, {kUint64, "UINT64"},
      {kBool, "BOOL"},    {kString, "BYTES"}};
  for (const auto& [known, name] : kNames) {
    if (known == dtype) return name;
  }
  return kNoDatatype;
}

std::vector<int64_t> DeclaredSizes(const TensorSpec& spec) {
  if (!spec.shape.has_rank()) return {kUnknownDim};
  return {spec.shape.dims().begin(), spec.shape.dims().end()};
}

absl::StatusOr<VersionQuery> QueryOf(std::string_view name, std::string_view version) {
  VersionQuery query = {std::string(name)};
  if (!version.empty() && !absl::SimpleAtoi(version, &query.version.emplace()))
    return InvalidArgument("Failed to convert version: %s to numeric.", version);
  return query;
}

absl::StatusOr<const SignatureSpec*> FindInferSignature(Exchange& exchange,
                                                        const VersionQuery& query) {
  RETURN_IF_ERROR(exchange.Find(query));
  const Model& model = exchange.servable->model();
  if (model.signatures().size() == 1) return &model.signatures().begin()->second;
  if (const SignatureSpec* signature = model.FindSignature("")) return signature;
  return FailedPrecondition("model %s has no signature %s, which this protocol calls", query.name,
                            kDefaultSignature);
}

std::vector<std::string> AvailableVersions(const Backend& backend, std::string_view name) {
  std::vector<std::string> versions;
  for (const VersionStatus& status : backend.versions.StatusOf(name)) {
    if (status.state == VersionState::kAvailable) versions.push_back(absl::StrCat(status.version));
  }
  return {versions.rbegin(), versions.rend()};
}

absl::StatusOr<int> PlaceOfInput(const Call& call, std::string_view name,
                                 std::string_view datatype) {
  const std::vector<TensorSpec>& specs = call.signature->inputs;
  const int index = IndexOf(specs, name);
  if (index < 0)
    return InvalidArgument("there is no input '%s'; the model takes {%s}", name, KeysOf(specs));
  if (call.inputs[index].has_value()) return InvalidArgument("input '%s' is given twice", name);
  const std::string_view wanted = DatatypeName(specs[index].dtype);
  if (wanted == kNoDatatype)
    return Unimplemented("input '%s' is %v, which this protocol lacks", name, specs[index].dtype);
  if (datatype != wanted)
    return InvalidArgument("input '%s' is '%s', but the model takes %s", name, datatype, wanted);
  return index;
}

absl::Status CheckTensorParameter(std::string_view name) {
  if (name != "classification" && !name.starts_with("shared_memory")) return absl::OkStatus();
  return InvalidArgument("the parameter '%s' needs an extension that this server lacks", name);
}

absl::StatusOr<Tensor> WithShape(const Tensor& values, const Shape& shape) {
  if (values.size() == shape.num_elements() && (values.rank() <= 1 || values.shape() == shape))
    return values.View(shape);
  return InvalidArgument("the shape is %v, but the data is %v", shape, values.shape());
}

absl::StatusOr<Outputs> RunInfer(const Exchange& exchange, Call& call) {
  RETURN_IF_ERROR(FillDefaults(call));
  for (const int index : call.outputs) {
    const TensorSpec& spec = call.signature->outputs[index];
    if (DatatypeName(spec.dtype) == kNoDatatype)
      return Unimplemented("output '%s' is %v, which this protocol lacks", spec.key, spec.dtype);
  }
  return exchange.Run(call, Api::kInfer);
}

}  // namespace runnel::serving

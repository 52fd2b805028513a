#include "api/serving/protocol/inference_service.h"

#include "api/serving/proto/inference.pb.h"
#include "api/serving/protocol/open_inference.h"
#include "api/serving/protocol/raw_tensor.h"
#include "api/serving/protocol/typed_rpc.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

absl::Status ServerLive(Exchange& /*exchange*/, const inference::ServerLiveRequest& /*request*/,
                        inference::ServerLiveResponse& response) {
  response.set_live(true);
  return absl::OkStatus();
}

absl::Status ServerReady(Exchange& exchange, const inference::ServerReadyRequest& /*request*/,
                         inference::ServerReadyResponse& response) {
  response.set_ready(exchange.backend.is_ready());
  return absl::OkStatus();
}

absl::Status ModelReady(Exchange& exchange, const inference::ModelReadyRequest& request,
                        inference::ModelReadyResponse& response) {
  ASSIGN_OR_RETURN(const VersionQuery query, QueryOf(request.name(), request.version()));
  response.set_ready(exchange.Find(query).ok());
  return absl::OkStatus();
}

absl::Status ServerMetadata(Exchange& /*exchange*/,
                            const inference::ServerMetadataRequest& /*request*/,
                            inference::ServerMetadataResponse& response) {
  response.set_name(kServerName);
  response.set_version(ServerVersion());
  response.add_extensions(kBinaryExtension);
  return absl::OkStatus();
}

template <typename Message>
void Describe(const TensorSpec& spec, std::span<const int64_t> sizes, Message& message) {
  message.set_name(spec.key);
  message.set_datatype(DatatypeName(spec.dtype));
  message.mutable_shape()->Add(sizes.begin(), sizes.end());
}

absl::Status ModelMetadata(Exchange& exchange, const inference::ModelMetadataRequest& request,
                           inference::ModelMetadataResponse& response) {
  ASSIGN_OR_RETURN(const VersionQuery query, QueryOf(request.name(), request.version()));
  ASSIGN_OR_RETURN(const SignatureSpec* signature, FindInferSignature(exchange, query));
  response.set_name(query.name);
  response.set_platform(kPlatform);
  for (const std::string& version : AvailableVersions(exchange.backend, query.name))
    response.add_versions(version);
  for (const TensorSpec& spec : signature->inputs)
    Describe(spec, DeclaredSizes(spec), *response.add_inputs());
  for (const TensorSpec& spec : signature->outputs)
    Describe(spec, DeclaredSizes(spec), *response.add_outputs());
  return absl::OkStatus();
}

absl::StatusOr<Tensor> ListedValues(DataType dtype,
                                    const inference::InferTensorContents& contents) {
  absl::StatusOr<Tensor> values;
  const auto read = [&]<typename... Types>(const auto& field, Types... /*types*/) {
    return VisitType<Types...>(dtype, [&]<typename T>() { values = VectorOf<T>(dtype, field); });
  };
  const bool has_field =
      read(contents.fp32_contents(), float{}) || read(contents.fp64_contents(), double{}) ||
      read(contents.int_contents(), int8_t{}, int16_t{}, int32_t{}) ||
      read(contents.uint_contents(), uint8_t{}, uint16_t{}, uint32_t{}) ||
      read(contents.int64_contents(), int64_t{}) || read(contents.uint64_contents(), uint64_t{}) ||
      read(contents.bool_contents(), bool{}) || read(contents.bytes_contents(), std::string());
  if (!has_field) return InvalidArgument("%s must come in raw_input_contents", DatatypeName(dtype));
  return values;
}

absl::StatusOr<Tensor> ReadInput(const inference::ModelInferRequest& request, int at,
                                 DataType dtype) {
  const auto& input = request.inputs(at);
  for (const auto& [name, value] : input.parameters()) RETURN_IF_ERROR(CheckTensorParameter(name));
  ASSIGN_OR_RETURN(const Shape shape, ConcreteShape({input.shape().begin(), input.shape().end()}));
  if (request.raw_input_contents().empty()) {
    ASSIGN_OR_RETURN(const Tensor values, ListedValues(dtype, input.contents()));
    return WithShape(values, shape);
  }
  if (request.raw_input_contents_size() != request.inputs_size() ||
      input.contents().ByteSizeLong() > 0)
    return InvalidArgument("raw_input_contents must hold all of the inputs, or none");
  return TensorFromRaw(dtype, shape, request.raw_input_contents(at));
}

absl::Status ModelInfer(Exchange& exchange, const inference::ModelInferRequest& request,
                        inference::ModelInferResponse& response) {
  ASSIGN_OR_RETURN(const VersionQuery query,
                   QueryOf(request.model_name(), request.model_version()));
  ASSIGN_OR_RETURN(const SignatureSpec* signature, FindInferSignature(exchange, query));
  Call call = Call::Of(*signature);
  for (int at = 0; at < request.inputs_size(); ++at) {
    const std::string& name = request.inputs(at).name();
    ASSIGN_OR_RETURN(const int index, PlaceOfInput(call, name, request.inputs(at).datatype()));
    absl::StatusOr<Tensor> tensor = ReadInput(request, at, signature->inputs[index].dtype);
    if (!tensor.ok()) return WithContext(tensor.status(), "input '" + name + "'");
    call.inputs[index] = *std::move(tensor);
  }
  if (!request.outputs().empty()) call.outputs.clear();
  for (const auto& output : request.outputs()) {
    RETURN_IF_ERROR(AddOutput(output.name(), call));
    for (const auto& [name, value] : output.parameters())
      RETURN_IF_ERROR(CheckTensorParameter(name));
  }
  ASSIGN_OR_RETURN(const Outputs outputs, RunInfer(exchange, call));
  response.set_model_name(query.name);
  response.set_model_version(std::to_string(exchange.servable->version()));
  response.set_id(request.id());
  for (size_t i = 0; i < outputs.size(); ++i) {
    Describe(signature->outputs[call.outputs[i]], outputs[i].shape().dims(),
             *response.add_outputs());
    AppendRaw(outputs[i], *response.add_raw_output_contents());
  }
  return absl::OkStatus();
}

}  // namespace

std::span<const RpcMethod> InferenceService() {
  static constexpr RpcMethod kMethods[] = {
      {"/inference.GRPCInferenceService/ModelInfer", Typed<ModelInfer>, Api::kInfer},
      {"/inference.GRPCInferenceService/ModelMetadata", Typed<ModelMetadata>},
      {"/inference.GRPCInferenceService/ModelReady", Typed<ModelReady>},
      {"/inference.GRPCInferenceService/ServerLive", Typed<ServerLive>},
      {"/inference.GRPCInferenceService/ServerMetadata", Typed<ServerMetadata>},
      {"/inference.GRPCInferenceService/ServerReady", Typed<ServerReady>},
  };
  return kMethods;
}

}  // namespace runnel::serving

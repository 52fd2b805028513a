#include "api/serving/protocol/prediction_service.h"

#include <set>

#include "api/json/read_tensor.h"
#include "api/serving/proto/serving.pb.h"
#include "api/serving/protocol/examples.h"
#include "api/serving/protocol/tensor_message.h"
#include "api/serving/protocol/typed_rpc.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

template <typename Request>
absl::Status FindServable(Exchange& exchange, const Request& request) {
  if (!request.has_model_spec() && exchange.servable == nullptr)
    return InvalidArgument("Missing ModelSpec");
  const wire::ModelSpec& spec = request.model_spec();
  VersionQuery query = {spec.name()};
  if (spec.has_version()) query.version = spec.version().value();
  if (spec.has_version_label()) query.label = spec.version_label();
  return exchange.Find(query);
}

std::string_view SignatureNameOf(const wire::ModelSpec& spec) {
  return spec.signature_name().empty() ? kDefaultSignature : spec.signature_name();
}

void DescribeServable(const Exchange& exchange, std::string_view signature, wire::ModelSpec& spec) {
  spec.set_name(exchange.servable->name());
  spec.mutable_version()->set_value(exchange.servable->version());
  spec.set_signature_name(signature);
}

absl::StatusOr<Call> BindPredict(const Exchange& exchange, const SignatureSpec& signature,
                                 const wire::PredictRequest& request) {
  const size_t allowed = exchange.SpareBytes();
  size_t spare_bytes = allowed;
  Call call = Call::Of(signature);
  for (const auto& [key, message] : request.inputs()) {
    const int index = IndexOf(signature.inputs, key);
    if (index < 0) {
      return InvalidArgument(
          "input tensor alias not found in signature: %s. Inputs expected to be in the set {%s}.",
          key, KeysOf(signature.inputs));
    }
    const DataType dtype = signature.inputs[index].dtype;
    if (static_cast<DataType>(message.dtype()) != dtype) {
      return InvalidArgument("Expects input '%s' to be %s but %s is provided", key,
                             TensorFlowName(dtype),
                             TensorFlowName(static_cast<DataType>(message.dtype())));
    }
    absl::StatusOr<Tensor> tensor = TensorFromMessage(message, spare_bytes);
    if (!tensor.ok()) return WithContext(tensor.status(), "tensor parsing error: " + key);
    call.inputs[index] = *std::move(tensor);
  }
  RETURN_IF_ERROR(exchange.memory.Grow(allowed - spare_bytes));
  RETURN_IF_ERROR(FillDefaults(call));
  if (!request.output_filter().empty()) call.outputs.clear();
  for (const std::string& key : request.output_filter()) RETURN_IF_ERROR(AddOutput(key, call));
  return call;
}

absl::Status Predict(Exchange& exchange, const wire::PredictRequest& request,
                     wire::PredictResponse& response) {
  RETURN_IF_ERROR(FindServable(exchange, request));
  const ProtocolOptions& options = exchange.backend.options;
  const std::string_view name = SignatureNameOf(request.model_spec());
  const SignatureSpec* const signature = exchange.servable->model().FindSignature(name);
  if (signature == nullptr)
    return FailedPrecondition("Serving signature key \"%s\" not found.", name);
  RETURN_IF_ERROR(CheckPredictMethod(*signature, options));
  ASSIGN_OR_RETURN(const Call call, BindPredict(exchange, *signature, request));
  ASSIGN_OR_RETURN(const Outputs outputs, exchange.Run(call, Api::kPredict));
  DescribeServable(exchange, name, *response.mutable_model_spec());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::string& key = signature->outputs[call.outputs[i]].key;
    RETURN_IF_ERROR(TensorToMessage(outputs[i], options.replies_with_tensor_content,
                                    (*response.mutable_outputs())[key]));
  }
  return absl::OkStatus();
}

template <typename Request, typename Response, auto kRun>
absl::Status OnExamples(Exchange& exchange, const Request& request, Response& response) {
  RETURN_IF_ERROR(FindServable(exchange, request));
  const std::string_view name = SignatureNameOf(request.model_spec());
  ASSIGN_OR_RETURN(const Tensor examples, SerializeExamples(exchange, request.input()));
  DescribeServable(exchange, name, *response.mutable_model_spec());
  return kRun(exchange, name, examples, *response.mutable_result());
}

absl::Status CheckTasks(const Exchange& exchange, const wire::MultiInferenceRequest& request) {
  std::set<std::string_view> names;
  for (const wire::InferenceTask& task : request.tasks()) {
    const std::string_view name = SignatureNameOf(task.model_spec());
    if (task.model_spec().name() != request.tasks(0).model_spec().name())
      return InvalidArgument(
          "All ModelSpecs in a MultiInferenceRequest must access the same model name.");
    if (!names.insert(name).second)
      return InvalidArgument("Duplicate evaluation of signature: %s", name);
    if (exchange.servable->model().FindSignature(name) == nullptr)
      return InvalidArgument("Requested signature not found in model graph: %s", name);
    if (task.method_name() != kClassifyMethod && task.method_name() != kRegressMethod)
      return Unimplemented("Unsupported signature method_name: %s", task.method_name());
  }
  return absl::OkStatus();
}

absl::Status MultiInference(Exchange& exchange, const wire::MultiInferenceRequest& request,
                            wire::MultiInferenceResponse& response) {
  if (request.tasks().empty()) return InvalidArgument("a MultiInferenceRequest needs a task");
  RETURN_IF_ERROR(FindServable(exchange, request.tasks(0)));
  RETURN_IF_ERROR(CheckTasks(exchange, request));
  ASSIGN_OR_RETURN(const Tensor examples, SerializeExamples(exchange, request.input()));
  for (const wire::InferenceTask& task : request.tasks()) {
    const std::string_view name = SignatureNameOf(task.model_spec());
    wire::InferenceResult& result = *response.add_results();
    DescribeServable(exchange, name, *result.mutable_model_spec());
    RETURN_IF_ERROR(
        task.method_name() == kClassifyMethod
            ? ClassifyExamples(exchange, name, examples, *result.mutable_classification_result())
            : RegressExamples(exchange, name, examples, *result.mutable_regression_result()));
  }
  return absl::OkStatus();
}

absl::Status GetModelMetadata(Exchange& exchange, const wire::GetModelMetadataRequest& request,
                              wire::GetModelMetadataResponse& response) {
  if (request.metadata_field().empty())
    return InvalidArgument("GetModelMetadataRequest must specify at least one metadata_field");
  for (const std::string& field : request.metadata_field()) {
    if (field != "signature_def")
      return InvalidArgument("Metadata field %s is not supported", field);
  }
  RETURN_IF_ERROR(FindServable(exchange, request));
  DescribeServable(exchange, "", *response.mutable_model_spec());
  google::protobuf::Any& packed = (*response.mutable_metadata())["signature_def"];
  packed.set_type_url("type.googleapis.com/tensorflow.serving.SignatureDefMap");
  packed.set_value(exchange.servable->model().signature_defs());
  return absl::OkStatus();
}

}  // namespace

std::span<const RpcMethod> PredictionService() {
  static constexpr RpcMethod kMethods[] = {
      {"/tensorflow.serving.PredictionService/Predict", Typed<Predict>, Api::kPredict},
      {"/tensorflow.serving.PredictionService/Classify",
       Typed<
           OnExamples<wire::ClassificationRequest, wire::ClassificationResponse, ClassifyExamples>>,
       Api::kClassify},
      {"/tensorflow.serving.PredictionService/Regress",
       Typed<OnExamples<wire::RegressionRequest, wire::RegressionResponse, RegressExamples>>,
       Api::kRegress},
      {"/tensorflow.serving.PredictionService/MultiInference", Typed<MultiInference>,
       Api::kMultiInference},
      {"/tensorflow.serving.PredictionService/GetModelMetadata", Typed<GetModelMetadata>},
  };
  return kMethods;
}

}  // namespace runnel::serving

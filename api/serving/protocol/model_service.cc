#include "api/serving/protocol/model_service.h"

#include "absl/strings/str_format.h"
#include "api/json/quote.h"
#include "api/serving/core/log.h"
#include "api/serving/proto/serving.pb.h"
#include "api/serving/protocol/config_files.h"
#include "api/serving/protocol/typed_rpc.h"
#include "framework/base/errors.h"
#include "google/protobuf/json/json.h"

namespace runnel::serving {
namespace {

namespace wire = ::tensorflow::serving;

void StatusToMessage(const absl::Status& status, wire::StatusProto& message) {
  message.set_error_code(static_cast<wire::StatusProto::Code>(status.code()));
  message.set_error_message(ShortMessage(status));
}

// As in the original, a label is ignored.
absl::Status ListVersionStates(Exchange& exchange, const VersionQuery& query,
                               wire::GetModelStatusResponse& response) {
  exchange.model_name = query.name;
  for (const VersionStatus& status : exchange.backend.versions.StatusOf(query.name)) {
    if (query.version.value_or(status.version) != status.version) continue;
    wire::ModelVersionStatus& message = *response.add_model_version_status();
    message.set_version(status.version);
    message.set_state(static_cast<wire::ModelVersionStatus::State>(status.state));
    StatusToMessage(status.error, *message.mutable_status());
  }
  if (!response.model_version_status().empty()) return absl::OkStatus();
  return query.version.has_value()
             ? NotFound("Could not find version %d of model %s", *query.version, query.name)
             : NotFound("Could not find any versions of model %s", query.name);
}

absl::Status GetModelStatus(Exchange& exchange, const wire::GetModelStatusRequest& request,
                            wire::GetModelStatusResponse& response) {
  if (!request.has_model_spec()) return InvalidArgument("Missing ModelSpec");
  VersionQuery query = {request.model_spec().name()};
  if (request.model_spec().has_version()) query.version = request.model_spec().version().value();
  return ListVersionStates(exchange, query, response);
}

absl::Status HandleReloadConfigRequest(Exchange& exchange, const wire::ReloadConfigRequest& request,
                                       wire::ReloadConfigResponse& response) {
  const Backend& backend = exchange.backend;
  ASSIGN_OR_RETURN(const ModelConfigs configs, ConfigsFromMessage(request.config()));
  if (!exchange.is_local) RETURN_IF_ERROR(backend.check_remote_config(configs));
  RETURN_IF_ERROR(backend.versions.Configure(configs));
  LogLine(
      absl::StrFormat("a request replaced the config, which now has %d models", configs.size()));
  RETURN_IF_ERROR(backend.versions.AwaitModels(/*is_patient=*/false, exchange.limits));
  StatusToMessage(absl::OkStatus(), *response.mutable_status());
  return absl::OkStatus();
}

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message) {
  google::protobuf::json::PrintOptions options;
  options.add_whitespace = true;
  options.always_print_fields_with_no_presence = true;
  options.preserve_proto_field_names = true;
  std::string json;
  RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(message, &json, options));
  return json;
}

}  // namespace

absl::StatusOr<std::string> ModelStatusJson(Exchange& exchange, const VersionQuery& query) {
  wire::GetModelStatusResponse response;
  RETURN_IF_ERROR(ListVersionStates(exchange, query, response));
  return ToJson(response);
}

absl::StatusOr<std::string> ModelMetadataJson(Exchange& exchange, const VersionQuery& query) {
  RETURN_IF_ERROR(exchange.Find(query));
  const Servable& servable = *exchange.servable;
  wire::SignatureDefMap signatures;
  RETURN_IF_ERROR(ParseRequest(servable.model().signature_defs(), signatures));
  ASSIGN_OR_RETURN(const std::string json, ToJson(signatures));
  return absl::StrFormat(
      "{\n\"model_spec\": {\"name\": %s, \"signature_name\": \"\", \"version\": \"%d\"},\n"
      "\"metadata\": {\"signature_def\": %s}\n}\n",
      QuoteJson(servable.name()), servable.version(), json);
}

std::span<const RpcMethod> ModelService() {
  static constexpr RpcMethod kMethods[] = {
      {"/tensorflow.serving.ModelService/GetModelStatus", Typed<GetModelStatus>},
      {"/tensorflow.serving.ModelService/HandleReloadConfigRequest",
       Typed<HandleReloadConfigRequest>, Api::kOther, /*may_wait=*/true},
  };
  return kMethods;
}

}  // namespace runnel::serving

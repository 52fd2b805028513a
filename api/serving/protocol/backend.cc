#include "api/serving/protocol/backend.h"

#include <algorithm>

#include "api/json/quote.h"
#include "framework/base/errors.h"

namespace runnel::serving {

absl::Status Exchange::Find(const VersionQuery& query) {
  if (servable != nullptr) return absl::OkStatus();
  model_name = query.name;
  ASSIGN_OR_RETURN(servable, backend.versions.Find(query));
  return absl::OkStatus();
}

void Exchange::Record(Api api, Entrypoint entrypoint, const absl::Status& status,
                      Clock::time_point start) const {
  ModelMetrics& metrics =
      servable != nullptr ? servable->metrics() : backend.metrics.OfRequested(model_name);
  metrics.RecordRequest(api, entrypoint, status.code(), start);
}

absl::Status CheckPredictMethod(const SignatureSpec& signature, const ProtocolOptions& options) {
  if (!options.checks_method_names || signature.method == kPredictMethod ||
      signature.method == kClassifyMethod || signature.method == kRegressMethod)
    return absl::OkStatus();
  return Internal("Expected prediction signature method_name to be one of {%s, %s, %s}. Was: %s",
                  kPredictMethod, kClassifyMethod, kRegressMethod, signature.method);
}

absl::Status FillDefaults(Call& call) {
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const TensorSpec& spec = call.signature->inputs[i];
    if (!call.inputs[i].has_value()) call.inputs[i] = spec.default_value;
    if (!call.inputs[i].has_value()) {
      return InvalidArgument(
          "input size does not match signature, which takes {%s}. Missing but required: {%s}.",
          KeysOf(call.signature->inputs), spec.key);
    }
  }
  return absl::OkStatus();
}

absl::Status AddOutput(std::string_view key, Call& call) {
  const int index = IndexOf(call.signature->outputs, key);
  if (index < 0) {
    return InvalidArgument(
        "output tensor alias not found in signature: %s Outputs expected to be in the set {%s}.",
        key, KeysOf(call.signature->outputs));
  }
  if (std::ranges::count(call.outputs, index) > 0)
    return InvalidArgument("duplicate output tensor alias: %s", key);
  call.outputs.push_back(index);
  return absl::OkStatus();
}

std::string ShortMessage(const absl::Status& status) {
  constexpr size_t kMaxBytes = 1024;
  const std::string_view message = status.message();
  return ToUtf8(message.substr(0, kMaxBytes)) + (message.size() > kMaxBytes ? "...TRUNCATED" : "");
}

}  // namespace runnel::serving

#include "api/serving/protocol/config_files.h"

#include <limits>

#include "absl/strings/strip.h"
#include "api/serving/proto/config.pb.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

namespace wire = ::tensorflow::serving;

template <typename Message>
absl::StatusOr<Message> Read(const std::string& path) {
  Message message;
  if (path.empty()) return message;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  RETURN_IF_ERROR(ParseStrictText(text, "'" + path + "'", message));
  return message;
}

absl::StatusOr<ModelConfig> ConfigFromMessage(const wire::ModelConfig& message) {
  if (message.model_type() == wire::ModelConfig::OTHER ||
      (!message.model_platform().empty() && message.model_platform() != "tensorflow")) {
    return InvalidArgument("Model %s requests unsupported platform %s", message.name(),
                           message.model_platform());
  }
  if (message.has_logging_config())
    return Unimplemented("model %s has a logging_config, but this server logs no requests",
                         message.name());
  ModelConfig config = {message.name(),
                        std::string(absl::StripPrefix(message.base_path(), "file://"))};
  while (config.base_path.size() > 1 && config.base_path.ends_with('/'))
    config.base_path.pop_back();
  const wire::ServableVersionPolicy& policy = message.model_version_policy();
  config.max_versions = policy.has_all() || policy.has_specific()
                            ? std::numeric_limits<int64_t>::max()
                            : std::max<int64_t>(policy.latest().num_versions(), 1);
  if (policy.has_specific())
    config.only_versions.emplace(policy.specific().versions().begin(),
                                 policy.specific().versions().end());
  config.labels.insert(message.version_labels().begin(), message.version_labels().end());
  return config;
}

}  // namespace

absl::StatusOr<ModelConfigs> ConfigsFromMessage(const wire::ModelServerConfig& message) {
  // An empty file, such as one that is being rewritten, must not unload every model.
  if (!message.has_model_config_list())
    return InvalidArgument("Invalid ServerModelConfig: it has no model_config_list");
  ModelConfigs configs;
  for (const wire::ModelConfig& model : message.model_config_list().config()) {
    ASSIGN_OR_RETURN(configs.emplace_back(), ConfigFromMessage(model));
  }
  RETURN_IF_ERROR(CheckConfigs(configs));
  return configs;
}

absl::StatusOr<ModelConfigs> ReadModelConfigs(const std::string& path) {
  ASSIGN_OR_RETURN(const auto message, Read<wire::ModelServerConfig>(path));
  absl::StatusOr<ModelConfigs> configs = ConfigsFromMessage(message);
  RETURN_IF_ERROR(WithContext(configs.status(), "'" + path + "'"));
  return configs;
}

absl::StatusOr<BatchingOptions> ReadBatchingOptions(const std::string& path, int cpus) {
  ASSIGN_OR_RETURN(const auto message, Read<wire::BatchingParameters>(path));
  BatchingOptions options;
  if (message.has_max_batch_size()) options.max_request_rows = message.max_batch_size().value();
  const bool splits =
      message.enable_large_batch_splitting().value() && message.has_max_execution_batch_size();
  options.max_batch_rows =
      splits ? message.max_execution_batch_size().value() : options.max_request_rows;
  options.timeout = std::chrono::microseconds(message.batch_timeout_micros().value());
  if (message.has_max_enqueued_batches())
    options.max_enqueued_batches = message.max_enqueued_batches().value();
  options.max_running_batches =
      message.has_num_batch_threads() ? message.num_batch_threads().value() : cpus;
  options.allowed_sizes.assign(message.allowed_batch_sizes().begin(),
                               message.allowed_batch_sizes().end());
  options.pads_inputs = message.pad_variable_length_inputs();
  RETURN_IF_ERROR(WithContext(options.Check(), "'" + path + "'"));
  return options;
}

absl::StatusOr<std::string> ReadMetricsPath(const std::string& path) {
  ASSIGN_OR_RETURN(const auto message, Read<wire::MonitoringConfig>(path));
  const auto& prometheus = message.prometheus_config();
  if (!prometheus.enable()) return "";
  return prometheus.path().empty() ? kDefaultMetricsPath : prometheus.path();
}

absl::StatusOr<TlsConfig> ReadTlsConfig(const std::string& path) {
  ASSIGN_OR_RETURN(const auto message, Read<wire::SSLConfig>(path));
  if (message.server_key().empty() || message.server_cert().empty() ||
      (message.client_verify() && message.custom_ca().empty())) {
    return InvalidArgument(
        "'%s' needs the PEM text of server_key and server_cert, and of custom_ca with "
        "client_verify",
        path);
  }
  return TlsConfig{message.server_key(), message.server_cert(), message.custom_ca(),
                   message.client_verify()};
}

absl::StatusOr<std::string> ReadSessionConfig(const std::string& path, int threads,
                                              double gpu_memory_fraction) {
  ASSIGN_OR_RETURN(auto message, Read<wire::SessionConfig>(path));
  if (threads > 0) message.set_intra_op_parallelism_threads(threads);
  if (gpu_memory_fraction > 0)
    message.mutable_gpu_options()->set_per_process_gpu_memory_fraction(gpu_memory_fraction);
  return message.SerializeAsString();
}

}  // namespace runnel::serving

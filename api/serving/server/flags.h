#ifndef RUNNEL_API_SERVING_SERVER_FLAGS_H_
#define RUNNEL_API_SERVING_SERVER_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runnel::serving {

inline constexpr int kUsageError = 2;
// TensorFlow Serving's exit status for any failure.
inline constexpr int kOriginalFailure = 255;

// The command line, under TensorFlow Serving's names and with its defaults.
struct Flags {
  bool is_runnel_serve = false;  // Otherwise the program is tensorflow_model_server.

  std::string model_name = "default", model_base_path, model_config_file;
  int model_config_file_poll_wait_seconds = 0;
  int file_system_poll_wait_seconds = 1;
  std::vector<std::string> saved_model_tags = {"serve"};
  bool allow_version_labels_for_unavailable_models = false;
  bool enable_signature_method_name_check = false;
  int max_num_load_retries = 5;
  int64_t load_retry_interval_micros = 60'000'000;
  bool enable_model_warmup = true;
  int num_request_iterations_for_warmup = 0;

  int port = 8500;
  int grpc_max_threads = 0;
  std::string grpc_socket_path, grpc_channel_arguments, ssl_config_file;
  bool enable_grpc_healthcheck_service = false;
  bool enable_serialization_as_tensor_content = false;

  int rest_api_port = 0;
  int rest_api_num_threads = 0;
  int rest_api_timeout_in_ms = 30'000;
  bool rest_api_enable_cors_support = false;
  std::string monitoring_config_file;
  bool enable_profiler = false;

  bool enable_batching = false;
  bool enable_per_model_batching_parameters = false;
  std::string batching_parameters_file;
  int tensorflow_intra_op_parallelism = 0;
  int tensorflow_session_parallelism = 0;
  std::string tensorflow_session_config_file;
  double per_process_gpu_memory_fraction = 0;

  // The rest are Runnel's own.
  std::string host;  // Empty for every interface.
  int max_request_mb = 512;
  int max_connections = 10'000;
  int max_queue_ms = 1000;
  int idle_timeout_seconds = 620;
  int drain_seconds = 30;
  std::vector<std::string> reload_folders;
};

// With "serve" as the first argument, it reads the flags of `runnel serve`. Returns an exit status
// if the program should end here, having said why.
std::optional<int> ParseFlags(std::vector<std::string> arguments, Flags& flags);

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_SERVER_FLAGS_H_

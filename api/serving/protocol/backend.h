#ifndef RUNNEL_API_SERVING_PROTOCOL_BACKEND_H_
#define RUNNEL_API_SERVING_PROTOCOL_BACKEND_H_

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "api/serving/core/byte_budget.h"
#include "api/serving/core/metrics.h"
#include "api/serving/core/version_manager.h"

namespace runnel::serving {

struct ProtocolOptions {
  // For a request, also once it is decompressed, and for the tensors that a short one spells.
  size_t max_request_bytes = size_t{512} << 20;
  bool checks_method_names = false;
  bool replies_with_tensor_content = false;
  bool allows_cors = false;
  std::string metrics_path = {};  // Empty for no metrics.
};

// What the protocols answer from.
struct Backend {
  bool is_ready() const { return !is_draining && versions.is_ready(); }

  VersionManager& versions;
  Metrics& metrics;
  // For what decoding takes, which a short request can make many times its size.
  mutable ByteBudget decoding_memory;
  ProtocolOptions options = {};
  // Says whether a request from another host may load these.
  std::function<absl::Status(const ModelConfigs&)> check_remote_config = nullptr;
  // These are null unless clients may trace the server. The second gives the trace as JSON.
  std::function<absl::Status()> start_trace = nullptr;
  std::function<absl::StatusOr<std::string>()> stop_trace = nullptr;
  std::atomic<bool> is_draining = false;
};

// One request, on its way through any of the protocols.
struct Exchange {
  // Sets `servable`, unless that is set already, as it is for a version that is being warmed.
  absl::Status Find(const VersionQuery& query);
  absl::StatusOr<Outputs> Run(const Call& call, Api api) const {
    return servable->Run(call, api, limits);
  }
  // The most that one step of decoding may make of a short request, before it charges `memory`.
  size_t SpareBytes() const {
    return std::min(backend.options.max_request_bytes, backend.decoding_memory.available() / 8);
  }
  // Counts the request, under the model that it named.
  void Record(Api api, Entrypoint entrypoint, const absl::Status& status,
              Clock::time_point start) const;

  const Backend& backend;
  RunLimits limits = {};
  bool is_local = false;  // Whether the client is on this host.
  std::shared_ptr<const Servable> servable = nullptr;
  std::string model_name = {};
  mutable ByteBudget::Share memory{backend.decoding_memory};
};

// With `checks_method_names`, Predict takes only the signatures of the three standard methods.
absl::Status CheckPredictMethod(const SignatureSpec& signature, const ProtocolOptions& options);

inline constexpr std::string_view kPredictMethod = "tensorflow/serving/predict";
inline constexpr std::string_view kClassifyMethod = "tensorflow/serving/classify";
inline constexpr std::string_view kRegressMethod = "tensorflow/serving/regress";

// Gives each input that has no value its default. One that has neither is an error.
absl::Status FillDefaults(Call& call);
// Adds an output to `call`. An unknown or repeated one is an error.
absl::Status AddOutput(std::string_view key, Call& call);

// The message as UTF-8 of at most about 1 KiB, since it may quote a client.
std::string ShortMessage(const absl::Status& status);

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_PROTOCOL_BACKEND_H_

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_CLIENT_OPTIONS_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_CLIENT_OPTIONS_H_

#include <chrono>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// What Runnel takes from TensorFlow's option messages. Zero means that a value is not set.
struct ClientOptions {
  int threads = 0;
  std::chrono::milliseconds timeout{0};
  bool wants_trace = false;
  bool allows_gpu = true;
  int gpu_ordinal = 0;  // The first of the visible devices.
  double gpu_memory_fraction = 0;
};

absl::StatusOr<ClientOptions> ParseConfigProto(std::string_view bytes);
absl::StatusOr<ClientOptions> ParseRunOptions(std::string_view bytes);

// The messages that TF_CreateConfig and TF_CreateRunOptions make for a host that has no Protobuf.
std::string MakeConfigProto(bool enables_xla, bool allows_gpu_growth, int cpu_devices);
std::string MakeRunOptions(bool wants_trace);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_CLIENT_OPTIONS_H_

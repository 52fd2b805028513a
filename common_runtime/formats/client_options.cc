#include "common_runtime/formats/client_options.h"

#include "common_runtime/formats/message.h"
#include "framework/errors.h"
#include "framework/proto/config.pb.h"

namespace runnel {

absl::StatusOr<ClientOptions> ParseConfigProto(std::string_view bytes) {
  proto::SessionConfig message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the configuration", message));
  return ClientOptions{message.intra_op_parallelism_threads(),
                       std::chrono::milliseconds(message.operation_timeout_in_ms())};
}

absl::StatusOr<ClientOptions> ParseRunOptions(std::string_view bytes) {
  proto::RunOptions message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the run options", message));
  return ClientOptions{.timeout = std::chrono::milliseconds(message.timeout_in_ms()),
                       .wants_trace = message.trace_level() != 0};
}

std::string MakeConfigProto(bool enables_xla, bool allows_gpu_growth, int cpu_devices) {
  constexpr int kJitOn = 1, kJitOff = -1;
  proto::SessionConfig message;
  proto::SessionConfig::DeviceCount& count = *message.add_device_count();
  count.set_key("CPU");
  count.set_value(cpu_devices);
  message.mutable_gpu_options()->set_allow_growth(allows_gpu_growth);
  message.mutable_graph_options()->mutable_optimizer_options()->set_global_jit_level(
      enables_xla ? kJitOn : kJitOff);
  return message.SerializeAsString();
}

std::string MakeRunOptions(bool wants_trace) {
  constexpr int kFullTrace = 3;
  proto::RunOptions message;
  message.set_trace_level(wants_trace ? kFullTrace : 0);
  return message.SerializeAsString();
}

}  // namespace runnel

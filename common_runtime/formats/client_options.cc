#include "common_runtime/formats/client_options.h"

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/config.pb.h"

namespace runnel {

absl::StatusOr<ClientOptions> ParseConfigProto(std::string_view bytes) {
  proto::SessionConfig message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the configuration", message));
  ClientOptions options = {message.intra_op_parallelism_threads(),
                           std::chrono::milliseconds(message.operation_timeout_in_ms())};
  for (const proto::SessionConfig::DeviceCount& count : message.device_count()) {
    if (count.key() == "GPU") options.allows_gpu = count.value() != 0;
  }
  const std::string& visible = message.gpu_options().visible_device_list();
  if (!visible.empty() &&
      (!absl::SimpleAtoi(visible.substr(0, visible.find(',')), &options.gpu_ordinal) ||
       options.gpu_ordinal < 0)) {
    return InvalidArgument(
        "visible_device_list is '%s', but must be numbers of GPUs, such as '1,0'",
        absl::CHexEscape(visible));
  }
  options.gpu_memory_fraction = message.gpu_options().per_process_gpu_memory_fraction();
  if (!(options.gpu_memory_fraction >= 0))
    return InvalidArgument("per_process_gpu_memory_fraction is %g, but must not be negative",
                           options.gpu_memory_fraction);
  return options;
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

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
  return ClientOptions{.timeout = std::chrono::milliseconds(message.timeout_in_ms())};
}

}  // namespace runnel

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_EXAMPLE_JSON_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_EXAMPLE_JSON_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// The serialized tf.Example that `json` spells, in Protobuf's mapping of messages to JSON.
absl::StatusOr<std::string> ExampleFromJson(std::string_view json);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_EXAMPLE_JSON_H_

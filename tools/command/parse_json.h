#ifndef RUNNEL_TOOLS_COMMAND_PARSE_JSON_H_
#define RUNNEL_TOOLS_COMMAND_PARSE_JSON_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "nlohmann/json.hpp"

namespace runnel {

// Parses JSON as TensorFlow Serving does: NaN, Inf and Infinity may stand bare, as Python writes
// them, and a string may hold bytes that are not UTF-8. A repeated key is an error, and so is
// nesting deeper than a tensor's. The time is linear in the text.
absl::StatusOr<nlohmann::json> ParseJson(std::string_view text);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_PARSE_JSON_H_

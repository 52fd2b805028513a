#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_COMPRESSION_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_COMPRESSION_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// No bytes give no bytes. A stream that is damaged or cut short is DATA_LOSS, and one that holds
// more than 2 GiB is RESOURCE_EXHAUSTED.
absl::StatusOr<std::string> InflateZlib(std::string_view bytes);
// Joins the members, if there are several.
absl::StatusOr<std::string> InflateGzip(std::string_view bytes);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_COMPRESSION_H_

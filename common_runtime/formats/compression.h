#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_COMPRESSION_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_COMPRESSION_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

inline constexpr size_t kMaxInflatedBytes = (size_t{1} << 31) - 1;

// Decompresses a zlib stream. Empty input gives empty output. A stream that is damaged or cut short
// is DATA_LOSS, and one that holds more than `max_bytes` is RESOURCE_EXHAUSTED.
absl::StatusOr<std::string> InflateZlib(std::string_view bytes,
                                        size_t max_bytes = kMaxInflatedBytes);
// Decompresses gzip data with the same errors as InflateZlib, joining its members if it has
// several.
absl::StatusOr<std::string> InflateGzip(std::string_view bytes,
                                        size_t max_bytes = kMaxInflatedBytes);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_COMPRESSION_H_

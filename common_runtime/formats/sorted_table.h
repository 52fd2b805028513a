#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_SORTED_TABLE_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_SORTED_TABLE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// The most that a table's keys and values may take once decompressed.
inline constexpr int64_t kMaxTableBytes = int64_t{1} << 30;

// Reads a whole table in LevelDB's format, and verifies its checksums.
absl::StatusOr<std::map<std::string, std::string>> ParseSortedTable(std::string_view bytes);

enum class Compression : uint8_t { kNone, kSnappy };  // As a block records it.

std::string SerializeSortedTable(const std::map<std::string, std::string>& entries,
                                 Compression compression = Compression::kNone);

void AppendVarint(uint64_t value, std::string& bytes);
template <typename T>
void AppendFixed(T value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

// LevelDB scrambles the checksums that it stores, because a CRC is weak on data that embeds CRCs.
constexpr uint32_t MaskChecksum(uint32_t crc) { return (crc >> 15 | crc << 17) + 0xa282ead8U; }

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_SORTED_TABLE_H_

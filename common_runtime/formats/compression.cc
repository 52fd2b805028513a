#include "common_runtime/formats/compression.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>

#include "framework/base/errors.h"
#include "miniz/miniz.h"

namespace runnel {

namespace {

// Removes one stream from `bytes`, and appends its decompressed contents to `out`.
absl::Status Inflate(std::string_view& bytes, mz_uint32 flags, size_t max_bytes, std::string& out) {
  const auto state = std::make_unique<tinfl_decompressor>();
  tinfl_init(state.get());
  const size_t start = out.size();
  size_t size = 0;
  tinfl_status status = TINFL_STATUS_HAS_MORE_OUTPUT;
  while (status == TINFL_STATUS_HAS_MORE_OUTPUT) {
    out.resize(std::min<size_t>(start + 2 * size + 1024, max_bytes + 1));
    auto* const window = reinterpret_cast<uint8_t*>(out.data() + start);
    size_t taken = bytes.size(), given = out.size() - start - size;
    status = tinfl_decompress(state.get(), reinterpret_cast<const uint8_t*>(bytes.data()), &taken,
                              window, window + size, &given,
                              flags | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF);
    bytes.remove_prefix(taken);
    size += given;
    if (start + size > max_bytes)
      return ResourceExhausted("the compressed data holds more than %d MiB", (max_bytes + 1) >> 20);
  }
  out.resize(start + size);
  if (status == TINFL_STATUS_DONE) return absl::OkStatus();
  return DataLoss("the compressed data is damaged, cut short, or of another format");
}

// Skips the header that RFC 1952 describes, of which only the length matters here.
bool SkipGzipHeader(std::string_view& bytes) {
  constexpr int kChecksum = 2, kExtra = 4, kName = 8, kComment = 16;
  if (bytes.size() < 12 || !bytes.starts_with("\x1f\x8b\x08")) return false;
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]); };
  const int flags = byte(3);
  size_t size = (flags & kExtra) != 0 ? 12 + byte(10) + 256 * byte(11) : 10;
  for (const int text : {kName, kComment}) {
    if ((flags & text) != 0) size = std::min(bytes.find('\0', size), bytes.size()) + 1;
  }
  if ((flags & kChecksum) != 0) size += 2;
  if (size > bytes.size()) return false;
  bytes.remove_prefix(size);
  return true;
}

}  // namespace

absl::StatusOr<std::string> InflateZlib(std::string_view bytes, size_t max_bytes) {
  std::string out;
  if (!bytes.empty()) RETURN_IF_ERROR(Inflate(bytes, TINFL_FLAG_PARSE_ZLIB_HEADER, max_bytes, out));
  return out;
}

absl::StatusOr<std::string> InflateGzip(std::string_view bytes, size_t max_bytes) {
  std::string out;
  while (!bytes.empty()) {
    if (!SkipGzipHeader(bytes)) return DataLoss("the data has no gzip header");
    const size_t start = out.size();
    RETURN_IF_ERROR(Inflate(bytes, 0, max_bytes, out));
    const size_t size = out.size() - start;
    const uint64_t trailer =
        size << 32 | mz_crc32(MZ_CRC32_INIT, reinterpret_cast<uint8_t*>(out.data() + start), size);
    if (bytes.size() < sizeof(trailer) || std::memcmp(bytes.data(), &trailer, sizeof(trailer)) != 0)
      return DataLoss("the gzip data does not match its checksum");
    bytes.remove_prefix(sizeof(trailer));
  }
  return out;
}

}  // namespace runnel

#include "common_runtime/formats/compression.h"

#include <algorithm>
#include <limits>
#include <memory>

#include "framework/base/errors.h"

#define ZLIB_CONST
#include "zlib.h"

namespace runnel {
namespace {

// zlib takes the format in the same number as the size of its window.
constexpr int kZlibFormat = MAX_WBITS, kGzipFormat = MAX_WBITS + 16;

// Removes one stream from `bytes`, and appends its decompressed contents to `out`.
absl::Status Inflate(std::string_view& bytes, int format, size_t max_bytes, std::string& out) {
  constexpr size_t kMostAtOnce = std::numeric_limits<uInt>::max();
  z_stream stream = {};
  if (inflateInit2(&stream, format) != Z_OK)
    return ResourceExhausted("there is no memory to decompress the data");
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  const size_t start = out.size();
  int status = Z_OK;
  while (status == Z_OK) {
    const size_t size = out.size();
    const size_t room = std::min({size - start + 1024, max_bytes + 1 - size, kMostAtOnce}),
                 offered = std::min(bytes.size(), kMostAtOnce);
    out.resize(size + room);
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(out.data() + size);
    stream.avail_out = room;
    status = inflate(&stream, Z_NO_FLUSH);
    bytes.remove_prefix(offered - stream.avail_in);
    out.resize(out.size() - stream.avail_out);
    if (out.size() > max_bytes)
      return ResourceExhausted("the compressed data holds more than %d MiB", (max_bytes + 1) >> 20);
  }
  if (status == Z_STREAM_END) return absl::OkStatus();
  return DataLoss("the compressed data is damaged, cut short, or of another format (%s)",
                  stream.msg != nullptr ? stream.msg : "unexpected end");
}

}  // namespace

absl::StatusOr<std::string> InflateZlib(std::string_view bytes, size_t max_bytes) {
  std::string out;
  if (!bytes.empty()) RETURN_IF_ERROR(Inflate(bytes, kZlibFormat, max_bytes, out));
  return out;
}

absl::StatusOr<std::string> InflateGzip(std::string_view bytes, size_t max_bytes) {
  std::string out;
  while (!bytes.empty()) RETURN_IF_ERROR(Inflate(bytes, kGzipFormat, max_bytes, out));
  return out;
}

}  // namespace runnel

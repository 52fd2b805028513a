#include "kernels/cpu/data/record_file.h"

#include <algorithm>
#include <cstring>

#include "common_runtime/formats/compression.h"
#include "common_runtime/formats/sorted_table.h"
#include "crc32c/crc32c.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

template <typename T>
T Load(std::string_view bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof(value));
  return value;
}

// Whether the first `size` bytes are followed by their checksum.
bool IsIntact(std::string_view bytes, size_t size) {
  return MaskChecksum(crc32c::Crc32c(bytes.data(), size)) == Load<uint32_t>(bytes.substr(size));
}

}  // namespace

absl::Status RecordFile::CheckCompression(std::string_view compression) {
  if (compression.empty() || compression == "ZLIB" || compression == "GZIP")
    return absl::OkStatus();
  return InvalidArgument("the compression '%s' is not ZLIB, GZIP or empty", compression);
}

absl::StatusOr<std::unique_ptr<RecordFile>> RecordFile::Open(const FileAccess& access,
                                                             std::string_view path,
                                                             std::string_view compression) {
  RETURN_IF_ERROR(CheckCompression(compression));
  ASSIGN_OR_RETURN(const std::string local, access.ForReading(path));
  ASSIGN_OR_RETURN(File file, File::Open(local));
  std::unique_ptr<RecordFile> records(new RecordFile(std::move(file)));
  if (!compression.empty()) RETURN_IF_ERROR(WithContext(records->Inflate(compression), local));
  return records;
}

absl::Status RecordFile::Inflate(std::string_view compression) {
  ASSIGN_OR_RETURN(const std::string_view packed, Peek(size_));
  const Budget* budget = Budget::Current();
  const size_t most =
      budget == nullptr ? kMaxInflatedBytes : std::min(kMaxInflatedBytes, budget->max_bytes());
  ASSIGN_OR_RETURN(window_, (compression == "GZIP" ? InflateGzip : InflateZlib)(packed, most));
  size_ = std::ssize(window_);
  return charge_.Set(window_.size()) ? absl::OkStatus() : NoMemory("the inflated file");
}

absl::StatusOr<std::string_view> RecordFile::Peek(int64_t bytes) {
  constexpr int64_t kLeastRead = 64 << 10;
  const int64_t left = size_ - position_;
  if (left <= 0) return std::string_view();
  if (position_ < window_start_ ||
      position_ + std::min(bytes, left) > window_start_ + std::ssize(window_)) {
    const int64_t count = std::min(std::max(bytes, kLeastRead), left);
    if (!charge_.Set(count)) return NoMemory("a record of '" + path() + "'");
    std::string window(count, '\0');
    RETURN_IF_ERROR(file_.Read(position_, count, window.data()));
    window_ = std::move(window);
    window_start_ = position_;
  }
  return std::string_view(window_).substr(position_ - window_start_);
}

absl::StatusOr<std::optional<std::string>> RecordFile::NextLine() {
  for (int64_t wanted = 1;;) {
    ASSIGN_OR_RETURN(const std::string_view ahead, Peek(wanted));
    const size_t end = ahead.find('\n');
    const bool is_ended = end != std::string_view::npos;
    if (!is_ended && position_ + std::ssize(ahead) < size_) {
      wanted = 2 * std::ssize(ahead);
      continue;
    }
    std::string line(ahead.substr(0, end));
    position_ += std::ssize(line) + 1;
    std::erase(line, '\r');
    if (!is_ended && line.empty()) return std::nullopt;
    return line;
  }
}

absl::StatusOr<std::optional<std::string>> RecordFile::NextCsvRecord(char delimiter,
                                                                     bool has_quotes) {
  if (position_ >= size_) return std::nullopt;
  std::string_view ahead;
  // A quote counts at the start of a field, and where it doubles one that seemed to end the field.
  bool is_quoted = false, may_open = has_quotes;
  size_t end = 0;
  for (; position_ + static_cast<int64_t>(end) < size_; ++end) {
    if (end + 1 >= ahead.size()) {
      ASSIGN_OR_RETURN(ahead, Peek(2 * static_cast<int64_t>(end) + 2));
    }
    const char next = ahead[end];
    if (!is_quoted && (next == '\n' || next == '\r')) break;
    const bool toggles = next == '"' && (is_quoted || may_open);
    is_quoted ^= toggles;
    may_open = has_quotes && (toggles || next == delimiter);
  }
  position_ += static_cast<int64_t>(end) + (ahead.substr(end).starts_with("\r\n") ? 2 : 1);
  return std::string(ahead.substr(0, end));
}

absl::StatusOr<std::optional<std::string>> RecordFile::NextTfRecord() {
  // A record is its length and its bytes, each with a checksum.
  constexpr int64_t kLength = sizeof(uint64_t), kChecksum = sizeof(uint32_t);
  const int64_t start = position_;
  const auto fault = [&](std::string_view what) {
    return DataLoss("the record at byte %d of '%s' is %s", start, path(), what);
  };
  ASSIGN_OR_RETURN(const std::string_view header, Peek(kLength + kChecksum));
  // TensorFlow takes a part of a header for the end of a file that is still being written.
  if (std::ssize(header) < kLength + kChecksum) return std::nullopt;
  if (!IsIntact(header, kLength)) return fault("corrupted, or of another format or compression");
  const auto length = Load<uint64_t>(header);
  position_ += kLength + kChecksum;
  if (size_ - position_ < kChecksum || std::cmp_greater(length, size_ - position_ - kChecksum))
    return fault("truncated");
  ASSIGN_OR_RETURN(const std::string_view body, Peek(static_cast<int64_t>(length) + kChecksum));
  if (!IsIntact(body, length)) return fault("corrupted");
  position_ += static_cast<int64_t>(length) + kChecksum;
  return std::string(body.substr(0, length));
}

absl::StatusOr<std::optional<std::string>> RecordFile::NextFixed(const Layout& layout) {
  position_ = std::max(position_, layout.header_bytes);
  if (position_ > size_ || size_ - position_ - layout.footer_bytes < layout.record_bytes)
    return std::nullopt;
  ASSIGN_OR_RETURN(const std::string_view ahead, Peek(layout.record_bytes));
  position_ += layout.hop_bytes > 0 ? std::min(layout.hop_bytes, size_) : layout.record_bytes;
  return std::string(ahead.substr(0, layout.record_bytes));
}

}  // namespace runnel

#include "common_runtime/formats/sorted_table.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/functional/function_ref.h"
#include "crc32c/crc32c.h"
#include "framework/base/errors.h"
#include "google/protobuf/io/coded_stream.h"
#include "snappy.h"

namespace runnel {
namespace {

using google::protobuf::io::CodedInputStream;

constexpr size_t kFooterBytes = 48;
constexpr size_t kBlockTrailerBytes = 5;  // The compression, and a checksum.
constexpr uint64_t kMagic = 0xdb4775248b80fb57;

template <typename T>
T Load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

CodedInputStream StreamOver(std::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()),
                          static_cast<int>(bytes.size()));
}

class TableParser {
 public:
  using Visitor = absl::FunctionRef<absl::Status(const std::string& key, const std::string& value)>;

  explicit TableParser(std::string_view file) : file_(file) {}

  // Visits the entries of the block whose offset and size come next in `handle`.
  absl::Status VisitBlock(CodedInputStream& handle, Visitor visit) {
    ASSIGN_OR_RETURN(const std::string block, ReadBlock(handle));
    // The block ends with offsets for binary search, and their number.
    const uint64_t tail =
        block.size() < 4 ? 4 : (uint64_t{Load<uint32_t>(&block[block.size() - 4])} + 1) * 4;
    if (tail > block.size()) return DataLoss("a block is too short");
    const std::string_view entries(block.data(), block.size() - tail);
    CodedInputStream stream = StreamOver(entries);
    std::string key, suffix, value;
    while (stream.CurrentPosition() < std::ssize(entries)) {
      int shared = 0, suffix_size = 0, value_size = 0;
      if (!stream.ReadVarintSizeAsInt(&shared) || !stream.ReadVarintSizeAsInt(&suffix_size) ||
          !stream.ReadVarintSizeAsInt(&value_size) || shared > std::ssize(key) ||
          !stream.ReadString(&suffix, suffix_size) || !stream.ReadString(&value, value_size)) {
        return DataLoss("an entry is damaged");
      }
      RETURN_IF_ERROR(Spend(shared));
      key.replace(shared, std::string::npos, suffix);
      RETURN_IF_ERROR(visit(key, value));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Spend(size_t bytes) {
    spent_ += bytes;
    if (spent_ > kMaxTableBytes) return DataLoss("it expands to more than 1 GiB");
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> ReadBlock(CodedInputStream& handle) {
    uint64_t offset = 0, size = 0;
    const size_t limit = file_.size() - kBlockTrailerBytes;
    if (!handle.ReadVarint64(&offset) || !handle.ReadVarint64(&size) || offset > limit ||
        size > limit - offset) {
      return DataLoss("a block lies outside the file");
    }
    const char* const data = file_.data() + offset;
    if (MaskChecksum(crc32c::Crc32c(data, size + 1)) != Load<uint32_t>(data + size + 1))
      return DataLoss("a block fails its checksum");
    RETURN_IF_ERROR(Spend(size));
    if (data[size] == 0) return std::string(data, size);
    size_t expanded = 0;
    std::string block;
    if (data[size] == 1 && snappy::GetUncompressedLength(data, size, &expanded)) {
      RETURN_IF_ERROR(Spend(expanded));
      if (snappy::Uncompress(data, size, &block)) return block;
    }
    return DataLoss("a block does not decompress");
  }

  std::string_view file_;
  size_t spent_ = 0;
};

// A key is stored without the start that it shares with the one before it.
void AppendEntry(std::string_view key, std::string_view previous, std::string_view value,
                 std::string& block) {
  const size_t shared = std::ranges::mismatch(key, previous).in1 - key.begin();
  for (const size_t size : {shared, key.size() - shared, value.size()}) AppendVarint(size, block);
  block.append(key.substr(shared)).append(value);
}

// Returns the block's handle.
std::string AppendBlock(std::string block, Compression compression, std::string& file) {
  // The block ends with its list of restart points, which has just the one at offset 0.
  AppendFixed<uint32_t>(0, block);
  AppendFixed<uint32_t>(1, block);
  if (compression == Compression::kSnappy) {
    const std::string plain = block;
    snappy::Compress(plain.data(), plain.size(), &block);
  }
  std::string handle;
  AppendVarint(file.size(), handle);
  AppendVarint(block.size(), handle);
  AppendFixed(compression, block);
  AppendFixed(MaskChecksum(crc32c::Crc32c(block)), block);
  file += block;
  return handle;
}

}  // namespace

void AppendVarint(uint64_t value, std::string& bytes) {
  uint8_t encoded[10];
  bytes.append(encoded,
               google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(value, encoded));
}

std::string SerializeSortedTable(const std::map<std::string, std::string>& entries,
                                 Compression compression) {
  constexpr size_t kBlockBytes = 4096;
  std::string file, block, index;
  std::string_view previous;
  for (const auto& [key, value] : entries) {
    AppendEntry(key, block.empty() ? "" : previous, value, block);
    previous = key;
    if (block.size() >= kBlockBytes || key == entries.rbegin()->first)
      AppendEntry(key, "", AppendBlock(std::exchange(block, {}), compression, file), index);
  }
  std::string footer = AppendBlock("", Compression::kNone, file);  // There are no filters.
  footer += AppendBlock(index, compression, file);
  footer.resize(kFooterBytes - sizeof(kMagic));
  AppendFixed(kMagic, footer);
  return file + footer;
}

absl::StatusOr<std::map<std::string, std::string>> ParseSortedTable(std::string_view bytes) {
  if (bytes.size() < kFooterBytes || Load<uint64_t>(&bytes[bytes.size() - 8]) != kMagic) {
    return DataLoss("it does not end as a table does");
  }
  CodedInputStream footer = StreamOver(bytes.substr(bytes.size() - kFooterBytes));
  uint64_t unused_filter_handle = 0;
  if (!footer.ReadVarint64(&unused_filter_handle) || !footer.ReadVarint64(&unused_filter_handle))
    return DataLoss("its footer is damaged");
  TableParser parser(bytes);
  std::map<std::string, std::string> entries;
  RETURN_IF_ERROR(
      parser.VisitBlock(footer, [&](const std::string& /*last_key*/, const std::string& handle) {
        CodedInputStream stream = StreamOver(handle);
        return parser.VisitBlock(stream, [&](const std::string& key, const std::string& value) {
          entries.emplace_hint(entries.end(), key, value);
          return absl::OkStatus();
        });
      }));
  return entries;
}

}  // namespace runnel

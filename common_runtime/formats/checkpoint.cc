#include "common_runtime/formats/checkpoint.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/checkpoint_slice.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/sorted_table.h"
#include "common_runtime/formats/tensor_proto.h"
#include "crc32c/crc32c.h"
#include "framework/base/errors.h"
#include "framework/proto/checkpoint.pb.h"
#include "google/protobuf/io/coded_stream.h"

namespace runnel {
namespace {

// Files are read in chunks of this size, so that each is checksummed while it is still in the
// cache.
constexpr int64_t kChunk = 256 << 10;

uint32_t Extend(uint32_t crc, const void* data, size_t bytes) {
  return crc32c::Extend(crc, static_cast<const uint8_t*>(data), bytes);
}

// Reads a tensor of a plain dtype, and returns the checksum of its bytes.
absl::StatusOr<uint32_t> ReadPlain(const File& file, int64_t offset, Tensor& tensor) {
  const auto bytes = static_cast<int64_t>(tensor.byte_size());
  uint32_t crc = 0;
  for (int64_t done = 0; done < bytes; done += kChunk) {
    const int64_t count = std::min(kChunk, bytes - done);
    RETURN_IF_ERROR(file.Read(offset + done, count, tensor.data<char>() + done));
    crc = Extend(crc, tensor.data<char>() + done, count);
  }
  return crc;
}

// Whether the file has the bytes of `tensor` at `offset`, and they have that masked checksum.
bool Holds(const File& file, int64_t offset, const Tensor& tensor, uint32_t checksum) {
  const auto bytes = static_cast<int64_t>(tensor.byte_size());
  if (!file.CheckRange(offset, bytes).ok()) return false;
  std::vector<char> chunk(std::min(kChunk, bytes));
  uint32_t crc = 0;
  for (int64_t done = 0; done < bytes; done += kChunk) {
    const int64_t count = std::min(kChunk, bytes - done);
    if (!file.Read(offset + done, count, chunk.data()).ok() ||
        std::memcmp(chunk.data(), tensor.data<char>() + done, count) != 0)
      return false;
    crc = Extend(crc, chunk.data(), count);
  }
  return MaskChecksum(crc) == checksum;
}

// Reads a string tensor, which is stored as its lengths in varints, their own checksum, and then
// the bytes. Returns the checksum, which covers the lengths as 32-bit numbers.
absl::StatusOr<uint32_t> ReadStrings(const File& file, int64_t offset, int64_t size,
                                     Tensor& tensor) {
  if (size > kMaxWholeFileBytes)
    return Unimplemented("'%s' has a string tensor over the limit of 2 GiB", file.path());
  std::vector<uint8_t> bytes(size);
  RETURN_IF_ERROR(file.Read(offset, size, bytes.data()));
  google::protobuf::io::CodedInputStream stream(bytes.data(), static_cast<int>(size));
  std::vector<int> lengths(tensor.size());
  bool intact = std::ranges::all_of(
      lengths, [&](int& length) { return stream.ReadVarintSizeAsInt(&length); });
  const int rest = stream.CurrentPosition();
  intact = intact && stream.Skip(sizeof(uint32_t));
  for (int64_t i = 0; i < tensor.size() && intact; ++i)
    intact = stream.ReadString(tensor.data<std::string>() + i, lengths[i]);
  if (!intact) return DataLoss("'%s' has a damaged string tensor", file.path());
  return Extend(Extend(0, lengths.data(), lengths.size() * sizeof(int)), bytes.data() + rest,
                size - rest);
}

Extents ExtentsFromProto(const proto::CheckpointEntry::Slice& slice) {
  Extents extents;
  for (const auto& extent : slice.extent())
    extents.push_back({extent.start(), extent.has_length() ? extent.length() : Extent::kWhole});
  return extents;
}

}  // namespace

bool IsRestorable(DataType dtype) {
  return kPlainTypes.contains(dtype) || dtype == DataType::kString;
}

std::string IndexPath(std::string_view prefix) { return absl::StrCat(prefix, ".index"); }

std::string ShardPath(std::string_view prefix, int shard, int shards) {
  return absl::StrFormat("%s.data-%05d-of-%05d", prefix, shard, shards);
}

struct Checkpoint::Entry {
  proto::CheckpointEntry stored;
  DataType dtype = DataType::kInvalid;
  Shape shape;
};

absl::StatusOr<Checkpoint> Checkpoint::Open(const std::string& prefix) {
  const std::string path = IndexPath(prefix);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  absl::StatusOr<std::map<std::string, std::string>> index = ParseSortedTable(bytes);
  if (!index.ok())
    return DataLoss("'%s' is damaged: %s; copy or download it again", path,
                    index.status().message());
  proto::CheckpointHeader header;
  if (!index->contains("") || !header.ParseFromString(index->at("")))
    return DataLoss("'%s' has no header", path);
  if (header.big_endian()) return Unimplemented("'%s' was written on a big-endian machine", path);
  Checkpoint checkpoint;
  checkpoint.prefix_ = prefix;
  checkpoint.shards_ = header.num_shards();
  checkpoint.index_ = *std::move(index);
  return checkpoint;
}

absl::StatusOr<Checkpoint> Checkpoint::Open(std::string_view prefix, const FileAccess& files) {
  ASSIGN_OR_RETURN(const std::string local, LocalPath(prefix));
  RETURN_IF_ERROR(files.ForReading(IndexPath(local)).status());
  ASSIGN_OR_RETURN(Checkpoint checkpoint, Open(local));
  for (int shard = 0; shard < checkpoint.shards_; ++shard) {
    ASSIGN_OR_RETURN(const std::string path,
                     files.ForReading(ShardPath(local, shard, checkpoint.shards_)));
    RETURN_IF_ERROR(File::Open(path).status());
  }
  return checkpoint;
}

absl::StatusOr<std::vector<Checkpoint::Listed>> Checkpoint::List() const {
  std::vector<Listed> tensors;
  for (const auto& [key, bytes] : index_) {
    // The header's key is empty, and that of a slice starts with a zero byte.
    if (key.empty() || key[0] == '\0') continue;
    ASSIGN_OR_RETURN(const Entry entry, Find(key, key));
    tensors.push_back({key, entry.dtype, entry.shape});
  }
  return tensors;
}

absl::StatusOr<Checkpoint::Entry> Checkpoint::Find(const std::string& key,
                                                   const std::string& name) const {
  const auto found = index_.find(key);
  if (found == index_.end())
    return NotFound("'%s.index' lacks tensor '%s'; it may belong to another model", prefix_, name);
  Entry entry;
  if (!entry.stored.ParseFromString(found->second))
    return DataLoss("'%s.index' has a damaged entry for '%s'", prefix_, name);
  entry.dtype = DataTypeFromProto(entry.stored.dtype());
  ASSIGN_OR_RETURN(entry.shape, ShapeFromProto(entry.stored.shape()));
  RETURN_IF_ERROR(entry.shape.CheckConcrete());
  return entry;
}

absl::StatusOr<Tensor> Checkpoint::ReadStored(const Entry& entry, const std::string& name) const {
  const proto::CheckpointEntry& stored = entry.stored;
  if (stored.shard_id() < 0 || stored.shard_id() >= shards_)
    return DataLoss("'%s.index' puts '%s' in a shard that it lacks", prefix_, name);
  ASSIGN_OR_RETURN(const File file, File::Open(ShardPath(prefix_, stored.shard_id(), shards_)));
  RETURN_IF_ERROR(file.CheckRange(stored.offset(), stored.size()));
  const bool strings = entry.dtype == DataType::kString;
  const int64_t count = entry.shape.num_elements();
  if (strings
          ? count > stored.size()
          : MultiplyDims(count, static_cast<int64_t>(ElementSize(entry.dtype))) != stored.size()) {
    return DataLoss("'%s.index' gives %d bytes for '%s', which is %v%v", prefix_, stored.size(),
                    name, entry.dtype, entry.shape);
  }
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(entry.dtype, entry.shape));
  ASSIGN_OR_RETURN(const uint32_t crc,
                   strings ? ReadStrings(file, stored.offset(), stored.size(), tensor)
                           : ReadPlain(file, stored.offset(), tensor));
  if (MaskChecksum(crc) != stored.crc32c()) {
    return DataLoss("tensor '%s' in '%s' fails its checksum; copy or download the model again",
                    name, file.path());
  }
  return tensor;
}

std::vector<int> Checkpoint::FindLikelyDuplicates(std::span<const std::string> names) const {
  std::map<std::tuple<DataType, int64_t, uint32_t>, int> firsts;
  std::vector<int> originals;
  for (int i = 0; i < std::ssize(names); ++i) {
    const absl::StatusOr<Entry> entry = Find(names[i], names[i]);
    const bool is_whole =
        entry.ok() && entry->stored.slices().empty() && kPlainTypes.contains(entry->dtype);
    originals.push_back(
        is_whole
            ? firsts.try_emplace({entry->dtype, entry->stored.size(), entry->stored.crc32c()}, i)
                  .first->second
            : i);
  }
  return originals;
}

absl::StatusOr<Tensor> Checkpoint::ReadOrShare(const std::string& name, const Tensor& known) const {
  ASSIGN_OR_RETURN(const Entry entry, Find(name, name));
  const proto::CheckpointEntry& stored = entry.stored;
  const absl::StatusOr<File> file = File::Open(ShardPath(prefix_, stored.shard_id(), shards_));
  // Any fault in the entry or the file falls through to Read, which reports it.
  const bool is_same = file.ok() && stored.slices().empty() && entry.dtype == known.dtype() &&
                       entry.shape.num_elements() == known.size() &&
                       std::cmp_equal(stored.size(), known.byte_size()) &&
                       Holds(*file, stored.offset(), known, stored.crc32c());
  return is_same ? known.View(entry.shape) : Read(name);
}

absl::StatusOr<Tensor> Checkpoint::Read(const std::string& name, std::string_view slice) const {
  ASSIGN_OR_RETURN(const Entry entry, Find(name, name));
  if (!IsRestorable(entry.dtype))
    return Unimplemented("tensor '%s' is %v, which Runnel cannot restore", name, entry.dtype);
  if (slice.empty() && entry.stored.slices().empty()) return ReadStored(entry, name);
  const Extents whole(entry.shape.rank());
  ASSIGN_OR_RETURN(const SliceSpec spec,
                   slice.empty() ? SliceSpec{entry.shape, whole} : SliceSpec::Parse(slice));
  if (spec.full != entry.shape)
    return InvalidArgument("'%s' is not a slice of the saved shape %v", slice, entry.shape);
  ASSIGN_OR_RETURN(const Box wanted, Box::Within(entry.shape, spec.extents));

  std::vector<Extents> parts;
  for (const auto& part : entry.stored.slices()) parts.push_back(ExtentsFromProto(part));
  if (parts.empty()) parts.push_back(whole);
  ASSIGN_OR_RETURN(Tensor result, Tensor::Allocate(entry.dtype, wanted.shape));
  Clear(result);
  int64_t covered = 0;
  for (const Extents& extents : parts) {
    ASSIGN_OR_RETURN(const Box box, Box::Within(entry.shape, extents));
    const int64_t overlap = box.Intersect(wanted).shape.num_elements();
    if (overlap == 0) continue;
    ASSIGN_OR_RETURN(const Entry part,
                     entry.stored.slices().empty() ? entry : Find(SliceKey(name, extents), name));
    if (part.dtype != entry.dtype || part.shape != box.shape)
      return DataLoss("'%s.index' misdescribes a slice of '%s'", prefix_, name);
    ASSIGN_OR_RETURN(const Tensor values, ReadStored(part, name));
    CopyOverlap(values, box, result, wanted);
    covered += overlap;
  }
  if (covered != result.size())
    return DataLoss("the slices of '%s' in '%s.index' do not cover it", name, prefix_);
  return result;
}

}  // namespace runnel

#include "common_runtime/formats/checkpoint_writer.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "absl/strings/escaping.h"
#include "common_runtime/formats/checkpoint.h"
#include "common_runtime/formats/checkpoint_slice.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/sorted_table.h"
#include "common_runtime/formats/tensor_proto.h"
#include "crc32c/crc32c.h"
#include "framework/base/errors.h"
#include "framework/proto/checkpoint.pb.h"

namespace runnel {

namespace {

using Index = std::map<std::string, std::string>;

proto::CheckpointEntry Describe(DataType dtype, const Shape& shape) {
  proto::CheckpointEntry entry;
  entry.set_dtype(static_cast<proto::DataType>(dtype));
  ShapeToProto(shape, *entry.mutable_shape());
  return entry;
}

// Only the lists of slices of one tensor may share a key, and are then joined.
absl::Status Insert(const std::string& key, proto::CheckpointEntry entry, Index& index) {
  const auto [place, is_new] = index.try_emplace(key);
  if (!is_new) {
    proto::CheckpointEntry old;
    if (!old.ParseFromString(place->second) || old.slices().empty() || entry.slices().empty() ||
        old.dtype() != entry.dtype() ||
        old.shape().SerializeAsString() != entry.shape().SerializeAsString())
      return InvalidArgument("tensor '%s' is saved twice, or in slices that disagree",
                             absl::CEscape(key));
    old.mutable_slices()->MergeFrom(entry.slices());
    entry = std::move(old);
  }
  place->second = entry.SerializeAsString();
  return absl::OkStatus();
}

absl::Status WriteIndex(Index index, int shards, const std::string& prefix) {
  proto::CheckpointHeader header;
  header.set_num_shards(shards);
  header.mutable_version()->set_producer(1);
  index[""] = header.SerializeAsString();
  return WriteFile(IndexPath(prefix), SerializeSortedTable(index));
}

// Encodes strings as their lengths in varints, the lengths' checksum, and then the bytes. Returns
// the checksum, which covers the lengths as 32-bit numbers.
uint32_t EncodeStrings(std::span<const std::string> strings, std::string& bytes) {
  std::string lengths;
  for (const std::string& text : strings) {
    AppendVarint(text.size(), bytes);
    AppendFixed(static_cast<uint32_t>(text.size()), lengths);
  }
  const size_t rest = bytes.size();
  const uint32_t crc = crc32c::Crc32c(lengths);
  AppendFixed(MaskChecksum(crc), bytes);
  for (const std::string& text : strings) bytes += text;
  return crc32c::Extend(crc, reinterpret_cast<const uint8_t*>(bytes.data()) + rest,
                        bytes.size() - rest);
}

std::string_view BytesOf(const Tensor& stored) {
  if (stored.dtype() == DataType::kString) return stored.scalar<std::string>();
  return stored.bytes();
}

}  // namespace

absl::Status CheckpointWriter::Add(const std::string& name, const Tensor& tensor,
                                   std::string_view slice) {
  if (name.empty()) return InvalidArgument("a saved tensor must have a name");
  if (!kPlainTypes.contains(tensor.dtype()) && tensor.dtype() != DataType::kString)
    return Unimplemented("tensor '%s' is %v, which Runnel cannot save", name, tensor.dtype());
  if (slice.empty()) return Store(name, tensor);
  ASSIGN_OR_RETURN(const SliceSpec spec, SliceSpec::Parse(slice));
  ASSIGN_OR_RETURN(const Box box, Box::Within(spec.full, spec.extents));
  if (box.shape != tensor.shape())
    return InvalidArgument("slice '%s' of '%s' is %v, not %v", slice, name, box.shape,
                           tensor.shape());
  if (box.shape == spec.full) return Store(name, tensor);
  proto::CheckpointEntry entry = Describe(tensor.dtype(), spec.full);
  proto::CheckpointEntry::Slice& listed = *entry.add_slices();
  for (const auto& [start, length] : spec.extents) {
    auto& extent = *listed.add_extent();
    extent.set_start(start);
    if (length != Extent::kWhole) extent.set_length(length);
  }
  RETURN_IF_ERROR(Insert(name, std::move(entry), index_));
  return Store(SliceKey(name, spec.extents), tensor);
}

absl::Status CheckpointWriter::Store(const std::string& key, const Tensor& tensor) {
  const bool has_strings = tensor.dtype() == DataType::kString;
  Tensor stored = has_strings ? Tensor::Scalar(std::string()) : tensor;
  const uint32_t crc = has_strings
                           ? EncodeStrings(tensor.flat<std::string>(), *stored.data<std::string>())
                           : crc32c::Crc32c(tensor.data<char>(), tensor.byte_size());
  const int64_t size = std::ssize(BytesOf(stored));
  if (has_strings && size > kMaxWholeFileBytes)
    return Unimplemented("a string tensor is over the limit of 2 GiB");
  proto::CheckpointEntry entry = Describe(tensor.dtype(), tensor.shape());
  entry.set_offset(stored_bytes_);
  entry.set_size(size);
  entry.set_crc32c(MaskChecksum(crc));
  RETURN_IF_ERROR(Insert(key, std::move(entry), index_));
  stored_.push_back(std::move(stored));
  stored_bytes_ += size;
  return absl::OkStatus();
}

absl::Status CheckpointWriter::Write(const std::string& prefix) const {
  std::vector<std::string_view> pieces(stored_.size());
  std::ranges::transform(stored_, pieces.begin(), BytesOf);
  RETURN_IF_ERROR(MakeFolders(FolderOf(prefix)));
  RETURN_IF_ERROR(WriteFile(ShardPath(prefix, 0, 1), pieces));
  return WriteIndex(index_, 1, prefix);
}

absl::Status MergeCheckpoints(std::span<const std::string> parts, const std::string& prefix) {
  if (parts.empty()) return InvalidArgument("there is no checkpoint to merge");
  Index index;
  std::vector<std::string> shards;
  for (const std::string& part : parts) {
    if (!Exists(IndexPath(part))) return InvalidArgument("'%s' does not exist", IndexPath(part));
    ASSIGN_OR_RETURN(const Checkpoint checkpoint, Checkpoint::Open(part));
    for (const auto& [key, serialized] : checkpoint.index()) {
      if (key.empty()) continue;
      proto::CheckpointEntry entry;
      if (!entry.ParseFromString(serialized))
        return DataLoss("'%s' has a damaged entry", IndexPath(part));
      if (entry.slices().empty())
        entry.set_shard_id(entry.shard_id() + static_cast<int>(shards.size()));
      RETURN_IF_ERROR(Insert(key, std::move(entry), index));
    }
    for (int shard = 0; shard < checkpoint.shards(); ++shard) {
      shards.push_back(ShardPath(part, shard, checkpoint.shards()));
      if (!Exists(shards.back())) return NotFound("'%s' does not exist", shards.back());
    }
  }
  const auto count = static_cast<int>(shards.size());
  RETURN_IF_ERROR(MakeFolders(FolderOf(prefix)));
  for (int shard = 0; shard < count; ++shard)
    RETURN_IF_ERROR(Rename(shards[shard], ShardPath(prefix, shard, count), IfPresent::kReplace));
  for (const std::string& part : parts) std::remove(IndexPath(part).c_str());
  return WriteIndex(std::move(index), count, prefix);
}

}  // namespace runnel

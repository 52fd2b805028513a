#include "testing/model_files.h"

#include <crc32c/crc32c.h>
#include <google/protobuf/text_format.h>
#include <snappy.h>
#include <stdlib.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "absl/strings/str_format.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/formats/sorted_table.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/ops/standard_ops.h"
#include "framework/proto/checkpoint.pb.h"
#include "framework/proto/saved_model.pb.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value >= 128; value >>= 7) bytes.push_back(static_cast<char>(value | 128));
  return bytes + static_cast<char>(value);
}

template <typename T>
std::string Fixed(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

using Entries = std::vector<std::pair<std::string, std::string>>;

// Returns the block's handle.
std::string AppendBlock(const Entries& entries, bool compress, std::string& file) {
  std::string block, previous;
  for (const auto& [key, value] : entries) {
    const size_t shared = std::ranges::mismatch(key, previous).in1 - key.begin();
    block += Varint(shared) + Varint(key.size() - shared) + Varint(value.size()) +
             key.substr(shared) + value;
    previous = key;
  }
  block += Fixed<uint32_t>(0) + Fixed<uint32_t>(1);  // One restart point, at the start.
  std::string stored = block;
  if (compress) snappy::Compress(block.data(), block.size(), &stored);
  const std::string handle = Varint(file.size()) + Varint(stored.size());
  stored.push_back(compress ? 1 : 0);
  file += stored + Fixed(MaskChecksum(crc32c::Crc32c(stored)));
  return handle;
}

void Describe(DataType dtype, const Shape& shape, proto::CheckpointEntry& entry) {
  entry.set_dtype(static_cast<proto::DataType>(dtype));
  ShapeToProto(shape, *entry.mutable_shape());
}

}  // namespace

std::string NewFolder() {
  const char* const root = getenv("TEST_TMPDIR");
  std::string path = (root != nullptr ? root : std::filesystem::temp_directory_path()) / "XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  return path;
}

std::string WriteTestFile(const std::string& path, std::string_view contents) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  if (!(std::ofstream(path, std::ios::binary) << contents))
    throw std::runtime_error("cannot write " + path);
  return path;
}

std::string GraphDefBytes(std::string_view text) {
  FunctionLibrary library(StandardOps());
  const std::unique_ptr<Region> region = ParseGraph(text, library);
  return SerializeGraphDef(ToGraphDef(*region, library)).value();
}

std::string SortedTableBytes(const std::map<std::string, std::string>& entries, bool compress) {
  constexpr size_t kEntriesInBlock = 3;
  std::string file;
  Entries block, index;
  for (const auto& entry : entries) {
    block.emplace_back(entry);
    if (block.size() < kEntriesInBlock && entry.first != entries.rbegin()->first) continue;
    index.emplace_back(entry.first, AppendBlock(std::exchange(block, {}), compress, file));
  }
  std::string footer = AppendBlock({}, false, file);
  footer += AppendBlock(index, compress, file);
  footer.resize(40);
  return file + footer + Fixed<uint64_t>(0xdb4775248b80fb57);
}

void CheckpointWriter::Add(const std::string& name, const Tensor& tensor, int shard) {
  std::string stored, summed;
  if (tensor.dtype() == DataType::kString) {
    for (const std::string& text : tensor.flat<std::string>()) {
      stored += Varint(text.size());
      summed += Fixed<uint32_t>(text.size());
    }
    std::string rest = Fixed(MaskChecksum(crc32c::Crc32c(summed)));
    for (const std::string& text : tensor.flat<std::string>()) rest += text;
    stored += rest;
    summed += rest;
  } else {
    summed = stored.assign(tensor.data<char>(), tensor.byte_size());
  }
  proto::CheckpointEntry entry;
  Describe(tensor.dtype(), tensor.shape(), entry);
  entry.set_shard_id(shard);
  entry.set_offset(std::ssize(shards_[shard]));
  entry.set_size(std::ssize(stored));
  entry.set_crc32c(MaskChecksum(crc32c::Crc32c(summed)));
  shards_[shard] += stored;
  index_[name] = entry.SerializeAsString();
}

void CheckpointWriter::AddSlice(const std::string& name, const Shape& full, const Extents& extents,
                                const Tensor& part, int shard) {
  Add(SliceKey(name, extents), part, shard);
  proto::CheckpointEntry entry;
  std::ignore = entry.ParseFromString(index_[name]);
  entry.clear_shape();
  Describe(part.dtype(), full, entry);
  proto::CheckpointEntry::Slice& slice = *entry.add_slices();
  for (const Extent& extent : extents) {
    auto& stored = *slice.add_extent();
    stored.set_start(extent.start);
    if (extent.length != Extent::kWhole) stored.set_length(extent.length);
  }
  index_[name] = entry.SerializeAsString();
}

void CheckpointWriter::Write(const std::string& prefix, bool compress) const {
  proto::CheckpointHeader header;
  header.set_num_shards(static_cast<int>(shards_.size()));
  std::map<std::string, std::string> index = index_;
  index[""] = header.SerializeAsString();
  WriteTestFile(prefix + ".index", SortedTableBytes(index, compress));
  for (size_t i = 0; i < shards_.size(); ++i)
    WriteTestFile(absl::StrFormat("%s.data-%05d-of-%05d", prefix, i, shards_.size()), shards_[i]);
}

void WriteSavedModel(const std::string& folder, std::string_view graph, std::string_view more) {
  proto::SavedModel model;
  proto::MetaGraphDef& meta = *model.add_meta_graphs();
  if (!google::protobuf::TextFormat::ParseFromString(more, &meta) ||
      !meta.mutable_graph_def()->ParseFromString(GraphDefBytes(graph)))
    throw std::logic_error("bad test model");
  meta.mutable_meta_info_def()->add_tags("serve");
  meta.mutable_meta_info_def()->set_tensorflow_version("2.19.1");
  WriteTestFile(folder + "/saved_model.pb", model.SerializeAsString());
}

std::string WriteExampleModel() {
  const std::string folder = NewFolder();
  WriteSavedModel(folder, R"(
    function same
      n = Arg int32
    return n
    x = Arg float32[?,2]
    delta = Arg float32[2,2]
    n = Arg int32[]
    w = VarHandleOp dtype=float32 shape=[2,2] shared_name=w
    weights = ReadVariableOp(w) dtype=float32
    product = MatMul(x, weights)
    one = Const float32[]{1}
    y = AddV2(product, one)
    add = AssignAddVariableOp(w, delta)
    added = ReadVariableOp(w, ^add) dtype=float32
    spin = While(n) cond=same body=same
    prefix = Const string[]{stale}
    names = Const string[1]{w}
    slices = Const string[1]{}
    saved = RestoreV2(prefix, names, slices) dtypes=[float32]
    restore = AssignVariableOp(w, saved)
    return)",
                  R"(
    saver_def { filename_tensor_name: "prefix:0" restore_op_name: "restore" }
    signature_def { key: "serving_default" value {
      inputs { key: "x" value { name: "x:0" dtype: DT_FLOAT tensor_shape { dim { size: -1 } dim { size: 2 } } } }
      outputs { key: "y" value { name: "y:0" dtype: DT_FLOAT tensor_shape { dim { size: -1 } dim { size: 2 } } } } } }
    signature_def { key: "add" value {
      inputs { key: "delta" value { name: "delta:0" dtype: DT_FLOAT } }
      outputs { key: "w" value { name: "added:0" dtype: DT_FLOAT } } } }
    signature_def { key: "spin" value {
      inputs { key: "n" value { name: "n:0" dtype: DT_INT32 tensor_shape {} } }
      outputs { key: "n" value { name: "spin:0" dtype: DT_INT32 } } } })");
  CheckpointWriter checkpoint;
  checkpoint.Add("w", ParseTensor("float32[2,2]{1,2,3,4}"));
  checkpoint.Write(folder + "/variables/variables");
  return folder;
}

}  // namespace runnel

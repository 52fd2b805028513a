#include "testing/scann_parts.h"

#include <algorithm>
#include <string>

#include "framework/proto/scann.pb.h"
#include "testing/message_bytes.h"

namespace runnel {

namespace {

template <typename T>
Tensor TensorOf(const Shape& shape, const std::vector<T>& values) {
  if (values.empty()) return Tensor::Scalar(T());
  return Tensor::Borrow(kDataTypeOf<T>, shape, values.data()).Copy().value();
}

Tensor MessageTensor(const std::string& bytes) {
  return bytes.empty() ? Tensor::Scalar(bytes) : Tensor::Of<std::string>({1}, {bytes});
}

}  // namespace

RandomScannIndex::RandomScannIndex(std::string_view config, const Sizes& sizes,
                                   std::mt19937& random) {
  const int64_t count = sizes.points, dimensions = sizes.dimensions,
                blocks = sizes.codes == 0 ? 0 : CeilDiv(dimensions, 2);
  const auto random_vector = [&](int64_t length) {
    std::vector<float> values(length);
    for (float& value : values) value = static_cast<float>(random() % 41) - 20;
    return values;
  };
  proto::ScannPartitioner partitioner;
  for (int leaf = 0; leaf < sizes.leaves; ++leaf) {
    partitioner.set_leaves(leaf + 1);
    auto& root = *partitioner.mutable_kmeans()->mutable_tree()->mutable_root();
    const std::vector<float>& center = centers.emplace_back(random_vector(dimensions));
    root.add_centers()->mutable_doubles()->Add(center.begin(), center.end());
    root.add_children()->set_leaf(leaf);
  }
  proto::ScannCodebook codebook;
  for (int64_t block = 0; block < blocks; ++block) {
    proto::ScannCodebook::Block& table = *codebook.add_blocks();
    for (int code = 0; code < sizes.codes; ++code) {
      const std::vector<float> center = random_vector(std::min<int64_t>(2, dimensions - 2 * block));
      table.add_centers()->mutable_floats()->Add(center.begin(), center.end());
    }
  }

  std::vector<int32_t> leaf_of;
  std::vector<uint8_t> codes;
  std::vector<float> values;
  std::vector<int8_t> halves;
  for (int64_t i = 0; i < count; ++i) {
    std::vector<float>& point = points.emplace_back(random_vector(dimensions));
    for (int block = 0; block < blocks; ++block) {
      const uint8_t code = codes.emplace_back(random() % sizes.codes);
      std::ranges::copy(codebook.blocks(block).centers(code).floats(), &point[2 * block]);
    }
    if (sizes.leaves > 0) leaf_of.push_back(static_cast<int32_t>(random() % sizes.leaves));
    for (int64_t at = 0; at < dimensions; ++at) {
      if (sizes.residual) point[at] += centers[leaf_of.back()][at];
      values.push_back(point[at]);
      halves.push_back(static_cast<int8_t>(2 * point[at]));
    }
  }
  parts = {MessageTensor(MessageBytes<proto::ScannConfig>(config)),
           MessageTensor(partitioner.SerializeAsString()),
           TensorOf({count}, leaf_of),
           MessageTensor(codebook.SerializeAsString()),
           TensorOf({count, blocks}, codes),
           TensorOf({count, dimensions}, halves),
           TensorOf({dimensions}, std::vector<float>(dimensions, 2)),
           Tensor::Scalar(0.0F),
           TensorOf({count, dimensions}, values)};
}

}  // namespace runnel

#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_WRITER_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_WRITER_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Makes a checkpoint of one shard. Each file appears whole or not at all, and the index last.
class CheckpointWriter {
 public:
  // `slice` says which part of tensor `name` this is, as for Checkpoint::Read. The elements are
  // shared, not copied.
  absl::Status Add(const std::string& name, const Tensor& tensor, std::string_view slice = "");
  // Writes the checkpoint's files, and makes any missing folders.
  absl::Status Write(const std::string& prefix) const;

 private:
  absl::Status Store(const std::string& key, const Tensor& tensor);

  std::map<std::string, std::string> index_;
  // Plain tensors are kept as they are, and others as a scalar string of their encoded bytes.
  std::vector<Tensor> stored_;
  int64_t stored_bytes_ = 0;
};

// Moves the shards of several checkpoints into one, and removes their indices.
absl::Status MergeCheckpoints(std::span<const std::string> parts, const std::string& prefix);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_WRITER_H_

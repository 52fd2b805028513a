#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_H_

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/base/file_access.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Whether Runnel can read a tensor of `dtype` from a checkpoint.
bool IsRestorable(DataType dtype);

std::string IndexPath(std::string_view prefix);
std::string ShardPath(std::string_view prefix, int shard, int shards);

// Reads the tensors that PREFIX.index lists and PREFIX.data-?????-of-????? hold. The class is
// thread-safe.
class Checkpoint {
 public:
  struct Listed {
    std::string name;
    DataType dtype;
    Shape shape;
  };

  static absl::StatusOr<Checkpoint> Open(const std::string& prefix);
  // Fails unless `files` allows the index and each shard to be read, and they all exist.
  static absl::StatusOr<Checkpoint> Open(std::string_view prefix, const FileAccess& files);

  // Lists the whole tensors, and not their slices, in the order of their names.
  absl::StatusOr<std::vector<Listed>> List() const;

  // Reads a tensor and verifies its checksum, joining its parts if it was saved in slices.
  // `slice` is empty for all of it, or like "4 6 0,2:-": the full shape, then for each axis a
  // start and length, or a dash.
  absl::StatusOr<Tensor> Read(const std::string& name, std::string_view slice = "") const;

  // Returns, for each of these tensors, the index of the first that has the same dtype, size and
  // checksum. Keras 3 saves each weight twice, and a tied weight may be saved under several names.
  std::vector<int> FindLikelyDuplicates(std::span<const std::string> names) const;
  // Reads a whole tensor. If the file has the same bytes as `known`, the result shares the memory
  // of `known` and nothing is allocated.
  absl::StatusOr<Tensor> ReadOrShare(const std::string& name, const Tensor& known) const;

  int shards() const { return shards_; }
  // The serialized entries, and the header under the empty key.
  const std::map<std::string, std::string>& index() const { return index_; }

 private:
  struct Entry;

  absl::StatusOr<Entry> Find(const std::string& key, const std::string& name) const;
  absl::StatusOr<Tensor> ReadStored(const Entry& entry, const std::string& name) const;

  std::string prefix_;
  int shards_ = 0;
  std::map<std::string, std::string> index_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_CHECKPOINT_H_

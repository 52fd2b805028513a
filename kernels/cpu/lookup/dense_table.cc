#include "kernels/cpu/lookup/dense_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/cpu/strings/hashes.h"

namespace runnel {

namespace {

// One of the keys in a tensor of them.
struct Key {
  uint64_t Hash() const {
    uint64_t hash = 0;
    for (int64_t i = first; i < first + size; ++i) {
      const uint64_t part = tensor.dtype() == DataType::kString
                                ? MurmurHash64(tensor.data<std::string>()[i])
                                : tensor.IntAt(i);
      hash = size == 1 ? part : hash ^ (part + 0x9e3779b97f4a7800 + (hash << 10) + (hash >> 4));
    }
    return hash;
  }

  friend bool operator==(const Key& a, const Key& b) {
    if (a.tensor.dtype() == DataType::kString) {
      const std::string* parts = a.tensor.data<std::string>() + a.first;
      return std::equal(parts, parts + a.size, b.tensor.data<std::string>() + b.first);
    }
    const size_t bytes = ElementSize(a.tensor.dtype());
    return std::memcmp(a.tensor.data<char>() + a.first * bytes,
                       b.tensor.data<char>() + b.first * bytes, a.size * bytes) == 0;
  }

  const Tensor& tensor;
  int64_t first;
  int64_t size;
};

class DenseTable final : public LookupTable {
 public:
  DenseTable(TableType type, DenseTableOptions options)
      : LookupTable(std::move(type)),
        options_(std::move(options)),
        key_size_(options_.empty_key.size()) {}

  // Moves the entries to a new set of buckets.
  absl::Status Rebuild(int64_t count) {
    RETURN_IF_ERROR(CheckBucketCount(count));
    ASSIGN_OR_RETURN(Tensor keys, Tensor::Allocate(type().key_dtype, {count, key_size_}));
    ASSIGN_OR_RETURN(Tensor values, Tensor::Allocate(type().value_dtype, {count, value_size()}));
    for (int64_t i = 0; i < count; ++i)
      CopyElements(options_.empty_key, 0, keys, i * key_size_, key_size_);
    Clear(values);
    const TableEntries old = {std::exchange(keys_, keys), std::exchange(values_, values)};
    entries_ = 0;
    for (int64_t i = 0; i < old.keys.size() / key_size_; ++i) {
      if (!IsMarker(KeyAt(old.keys, i))) RETURN_IF_ERROR(Store(old, i));
    }
    return absl::OkStatus();
  }

 private:
  enum class Stop : uint8_t { kAtEmpty, kAtEmptyOrDeleted };

  static absl::Status CheckBucketCount(int64_t count) {
    if (count >= 4 && std::has_single_bit(static_cast<uint64_t>(count))) return absl::OkStatus();
    return InvalidArgument("the number of buckets is %d, but must be 4, 8, 16 or so on", count);
  }

  int64_t buckets() const { return keys_.dim(0); }
  Key KeyAt(const Tensor& keys, int64_t index) const {
    return {keys, index * key_size_, key_size_};
  }
  bool IsEmpty(const Key& key) const { return key == KeyAt(options_.empty_key, 0); }
  bool IsMarker(const Key& key) const {
    return IsEmpty(key) || key == KeyAt(options_.deleted_key, 0);
  }

  absl::StatusOr<int64_t> CountKeys(const Tensor& keys) const {
    const int64_t count = keys.rank() == 0 ? 1 : keys.dim(0);
    if (keys.size() == MultiplyDims(count, key_size_)) return count;
    return InvalidArgument("keys %v must be a list of keys %v", keys.shape(), type().key_shape);
  }

  // The bucket that holds `key`, or else the one where the search stops.
  absl::StatusOr<int64_t> Probe(const Key& key, Stop stop) const {
    if (IsMarker(key)) return InvalidArgument("empty_key and deleted_key cannot be used as keys");
    uint64_t position = key.Hash();
    for (int64_t step = 1; step <= buckets(); position += step++) {
      const auto bucket = static_cast<int64_t>(position & (buckets() - 1));
      const Key held = KeyAt(keys_, bucket);
      if (held == key || (stop == Stop::kAtEmpty ? IsEmpty(held) : IsMarker(held))) return bucket;
    }
    return Internal("none of the table's %d buckets is empty", buckets());
  }

  absl::Status Store(const TableEntries& entries, int64_t index) {
    ASSIGN_OR_RETURN(const int64_t bucket,
                     Probe(KeyAt(entries.keys, index), Stop::kAtEmptyOrDeleted));
    if (IsMarker(KeyAt(keys_, bucket))) ++entries_;
    CopyElements(entries.keys, index * key_size_, keys_, bucket * key_size_, key_size_);
    CopyElements(entries.values, index * value_size(), values_, bucket * value_size(),
                 value_size());
    return absl::OkStatus();
  }

  int64_t CountEntries() const override { return entries_; }

  absl::Status FindRows(const Tensor& keys, std::span<int64_t> rows,
                        Workers& /*workers*/) const override {
    ASSIGN_OR_RETURN(const int64_t count, CountKeys(keys));
    for (int64_t i = 0; i < count; ++i) {
      ASSIGN_OR_RETURN(const int64_t bucket, Probe(KeyAt(keys, i), Stop::kAtEmpty));
      rows[i] = IsEmpty(KeyAt(keys_, bucket)) ? kAbsent : bucket;
    }
    return absl::OkStatus();
  }

  absl::Status InsertEntries(const TableEntries& entries) override {
    ASSIGN_OR_RETURN(const int64_t count, CountKeys(entries.keys));
    // Doubling stops short of overflow, at a size that no allocation grants.
    constexpr int64_t kTooMany = int64_t{1} << 60;
    const auto load = static_cast<float>(entries_ + count);
    int64_t wanted = buckets();
    while (wanted < kTooMany && static_cast<float>(wanted) * options_.max_load_factor < load)
      wanted *= 2;
    if (wanted > buckets()) RETURN_IF_ERROR(Rebuild(wanted));
    for (int64_t i = 0; i < count; ++i) RETURN_IF_ERROR(Store(entries, i));
    return absl::OkStatus();
  }

  absl::Status RemoveKeys(const Tensor& keys) override {
    ASSIGN_OR_RETURN(const int64_t count, CountKeys(keys));
    for (int64_t i = 0; i < count; ++i) {
      ASSIGN_OR_RETURN(const int64_t bucket, Probe(KeyAt(keys, i), Stop::kAtEmpty));
      if (IsEmpty(KeyAt(keys_, bucket))) continue;
      CopyElements(options_.deleted_key, 0, keys_, bucket * key_size_, key_size_);
      --entries_;
    }
    return absl::OkStatus();
  }

  absl::Status ImportEntries(const TableEntries& entries) override {
    const int64_t count = entries.keys.size() / key_size_;
    if (entries.keys.shape() != Shape{count, key_size_} ||
        entries.values.shape() != Shape{count, value_size()}) {
      return InvalidArgument("keys %v and values %v must be [buckets,%d] and [buckets,%d]",
                             entries.keys.shape(), entries.values.shape(), key_size_, value_size());
    }
    RETURN_IF_ERROR(CheckBucketCount(count));
    ASSIGN_OR_RETURN(Tensor keys, entries.keys.Copy());
    ASSIGN_OR_RETURN(values_, entries.values.Copy());
    keys_ = std::move(keys);
    entries_ = 0;
    for (int64_t i = 0; i < count; ++i) entries_ += IsMarker(KeyAt(keys_, i)) ? 0 : 1;
    return absl::OkStatus();
  }

  absl::StatusOr<TableEntries> ExportEntries() const override {
    TableEntries entries;
    ASSIGN_OR_RETURN(entries.keys, keys_.Copy());
    ASSIGN_OR_RETURN(entries.values, values_.Copy());
    return entries;
  }

  const DenseTableOptions options_;
  const int64_t key_size_;
  Tensor keys_;
  int64_t entries_ = 0;
};

}  // namespace

absl::StatusOr<std::shared_ptr<LookupTable>> MakeDenseTable(TableType type,
                                                            DenseTableOptions options) {
  Tensor &empty = options.empty_key, &deleted = options.deleted_key;
  if (empty.rank() > 1 || empty.size() == 0 || deleted.shape() != empty.shape()) {
    return InvalidArgument(
        "empty_key %v and deleted_key %v must be scalars, or vectors of one size", empty.shape(),
        deleted.shape());
  }
  if (Key{empty, 0, empty.size()} == Key{deleted, 0, empty.size()})
    return InvalidArgument("empty_key and deleted_key must differ");
  if (!(options.max_load_factor > 0 && options.max_load_factor < 1))
    return InvalidArgument("max_load_factor %g is not between 0 and 1", options.max_load_factor);
  // The table outlives the run, and its inputs may not.
  ASSIGN_OR_RETURN(empty, empty.Copy());
  ASSIGN_OR_RETURN(deleted, deleted.Copy());
  type.key_shape = empty.shape();
  auto table = std::make_shared<DenseTable>(std::move(type), options);
  RETURN_IF_ERROR(table->Rebuild(options.buckets));
  return table;
}

}  // namespace runnel

#ifndef RUNNEL_KERNELS_CPU_LOOKUP_LOOKUP_TABLE_H_
#define RUNNEL_KERNELS_CPU_LOOKUP_LOOKUP_TABLE_H_

#include <cstdint>
#include <shared_mutex>
#include <span>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "framework/execution/run_context.h"
#include "framework/tensor/tensor.h"

namespace runnel {

struct TableType {
  DataType key_dtype;
  DataType value_dtype;
  Shape key_shape = {};
  Shape value_shape = {};
};

struct TableEntries {
  Tensor keys;
  Tensor values;
};

// A map from keys to rows of values. This class checks the arguments and takes the lock, so any
// thread may use a table, and many may read it at once.
class LookupTable : public Object {
 public:
  // Looks up a vocabulary's ids one key at a time, from any threads. Writers wait while it exists.
  class IdReader {
   public:
    static constexpr int64_t kNoId = -1;

    absl::StatusOr<int64_t> Find(const std::string& key) const;

   private:
    friend class LookupTable;

    explicit IdReader(const LookupTable& table) : table_(&table), lock_(table.mutex_) {}

    const LookupTable* table_;
    std::shared_lock<absl::Mutex> lock_;
  };

  const TableType& type() const { return type_; }
  int64_t size() const;

  // `defaults` is one value, or one for each key.
  absl::StatusOr<Tensor> Find(const Tensor& keys, const Tensor& defaults, RunContext& run) const;
  // Fails unless the table maps a string to an int64.
  absl::StatusOr<IdReader> ReadIds() const;
  absl::Status Insert(const TableEntries& entries);
  absl::Status Remove(const Tensor& keys);
  // Replaces the contents, with entries in the form that Export gives.
  absl::Status Import(const TableEntries& entries);
  absl::StatusOr<TableEntries> Export() const;

 protected:
  static constexpr int64_t kAbsent = -1;

  explicit LookupTable(TableType type) : type_(std::move(type)) {}

  int64_t value_size() const { return type_.value_shape.num_elements(); }
  absl::Status CheckEntries(const TableEntries& entries) const;

  // This class takes the lock around the hooks below, so it also guards `values_` and a subclass's
  // own members.
  virtual int64_t CountEntries() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) = 0;
  // Gives each key's row in `values_`, or kAbsent.
  virtual absl::Status FindRows(const Tensor& keys, std::span<int64_t> rows, Workers& workers) const
      ABSL_SHARED_LOCKS_REQUIRED(mutex_) = 0;
  virtual absl::Status InsertEntries(const TableEntries& entries)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) = 0;
  virtual absl::Status RemoveKeys(const Tensor& keys) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) = 0;
  // Checks the shapes itself.
  virtual absl::Status ImportEntries(const TableEntries& entries)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) = 0;
  virtual absl::StatusOr<TableEntries> ExportEntries() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) = 0;
  // If not, the first of the defaults stands for all, as in TensorFlow.
  virtual bool HasDefaultForEachKey() const { return false; }

  Tensor values_;

 private:
  // The shape of the values that go with `keys`.
  absl::StatusOr<Shape> ValuesShape(const Tensor& keys) const;
  absl::Status CheckValueType(const Tensor& values) const;

  const TableType type_;
  mutable absl::Mutex mutex_;
};

// The table that a resource handle refers to.
absl::StatusOr<std::shared_ptr<LookupTable>> TableNamedBy(const Tensor& handle);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LOOKUP_LOOKUP_TABLE_H_

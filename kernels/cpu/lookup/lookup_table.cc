#include "kernels/cpu/lookup/lookup_table.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "kernels/common/named_resource.h"

namespace runnel {

int64_t LookupTable::size() const {
  const absl::ReaderMutexLock lock(mutex_);
  return CountEntries();
}

absl::StatusOr<Tensor> LookupTable::Find(const Tensor& keys, const Tensor& defaults,
                                         RunContext& run) const {
  ASSIGN_OR_RETURN(const Shape shape, ValuesShape(keys));
  RETURN_IF_ERROR(CheckValueType(defaults));
  if (defaults.shape() != type_.value_shape && defaults.shape() != shape) {
    return InvalidArgument("default_value is %v, but must be %v or %v", defaults.shape(),
                           type_.value_shape, shape);
  }
  ASSIGN_OR_RETURN(Tensor found, run.buffers->Allocate(type_.value_dtype, shape));
  absl::InlinedVector<int64_t, 64> rows(keys.size() / type_.key_shape.num_elements());
  const int64_t width = value_size();
  const int64_t default_stride = HasDefaultForEachKey() && defaults.shape() == shape ? width : 0;
  const absl::ReaderMutexLock lock(mutex_);
  RETURN_IF_ERROR(FindRows(keys, {rows.data(), rows.size()}, *run.workers));
  VisitStorageType(type_.value_dtype, [&]<typename T>() {
    T* out = found.data<T>();
    const T* fallback = defaults.data<T>();
    for (const int64_t row : rows) {
      const T* value = row == kAbsent ? fallback : values_.data<T>() + row * width;
      for (int64_t i = 0; i < width; ++i) *out++ = value[i];
      fallback += default_stride;
    }
  });
  return found;
}

absl::StatusOr<LookupTable::IdReader> LookupTable::ReadIds() const {
  if (type_.key_dtype == DataType::kString && type_.value_dtype == DataType::kInt64 &&
      type_.key_shape.is_scalar() && type_.value_shape.is_scalar())
    return IdReader(*this);
  return InvalidArgument("a vocabulary maps string[] to int64[], but this table maps %v%v to %v%v",
                         type_.key_dtype, type_.key_shape, type_.value_dtype, type_.value_shape);
}

absl::StatusOr<int64_t> LookupTable::IdReader::Find(const std::string& key) const {
  table_->mutex_.AssertReaderHeld();
  Workers caller_alone;
  int64_t row = kAbsent;
  RETURN_IF_ERROR(
      table_->FindRows(Tensor::Borrow(DataType::kString, {}, &key), {&row, 1}, caller_alone));
  return row == kAbsent ? kNoId : table_->values_.data<int64_t>()[row];
}

absl::Status LookupTable::Insert(const TableEntries& entries) {
  RETURN_IF_ERROR(CheckEntries(entries));
  const absl::MutexLock lock(mutex_);
  return InsertEntries(entries);
}

absl::Status LookupTable::Remove(const Tensor& keys) {
  RETURN_IF_ERROR(ValuesShape(keys).status());
  const absl::MutexLock lock(mutex_);
  return RemoveKeys(keys);
}

absl::Status LookupTable::Import(const TableEntries& entries) {
  RETURN_IF_ERROR(ValuesShape(entries.keys).status());
  RETURN_IF_ERROR(CheckValueType(entries.values));
  const absl::MutexLock lock(mutex_);
  return ImportEntries(entries);
}

absl::StatusOr<TableEntries> LookupTable::Export() const {
  const absl::ReaderMutexLock lock(mutex_);
  return ExportEntries();
}

absl::Status LookupTable::CheckEntries(const TableEntries& entries) const {
  ASSIGN_OR_RETURN(const Shape shape, ValuesShape(entries.keys));
  if (entries.values.shape() == shape) return CheckValueType(entries.values);
  return InvalidArgument("keys %v need values %v, not %v", entries.keys.shape(), shape,
                         entries.values.shape());
}

absl::StatusOr<Shape> LookupTable::ValuesShape(const Tensor& keys) const {
  const int batch_rank = keys.rank() - type_.key_shape.rank();
  if (keys.dtype() != type_.key_dtype || batch_rank < 0 ||
      keys.shape().From(batch_rank) != type_.key_shape) {
    return InvalidArgument("the table's keys are %v%v, but it was given %s", type_.key_dtype,
                           type_.key_shape, keys.Describe());
  }
  return keys.shape().Slice(0, batch_rank).Concat(type_.value_shape);
}

absl::Status LookupTable::CheckValueType(const Tensor& values) const {
  if (values.dtype() == type_.value_dtype) return absl::OkStatus();
  return InvalidArgument("the table's values are %v, not %v", type_.value_dtype, values.dtype());
}

absl::StatusOr<std::shared_ptr<LookupTable>> TableNamedBy(const Tensor& handle) {
  return ResourceOf<LookupTable>(handle, "table");
}

}  // namespace runnel

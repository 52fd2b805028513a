#include "kernels/cpu/lookup/hash_table.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/tensor/tensor_text.h"

namespace runnel {

namespace {

constexpr char kNotInitialized[] = "the table is not initialized; run its initializer first";
constexpr char kImmutable[] = "a HashTable cannot be changed; use a MutableHashTable";

bool SameElement(const Tensor& a, int64_t i, const Tensor& b, int64_t j) {
  if (a.dtype() == DataType::kString) return a.data<std::string>()[i] == b.data<std::string>()[j];
  const size_t bytes = ElementSize(a.dtype());
  return std::memcmp(a.data<char>() + i * bytes, b.data<char>() + j * bytes, bytes) == 0;
}

// The bytes that `count` strings from `first` on hold outside their tensor, if it has strings.
size_t TextBytes(const Tensor& tensor, int64_t first, int64_t count) {
  size_t bytes = 0;
  for (int64_t i = 0; i < count && tensor.dtype() == DataType::kString; ++i)
    bytes += tensor.data<std::string>()[first + i].size();
  return bytes;
}

}  // namespace

template <typename Table, typename Visitor>
void MutableHashTable::VisitRows(Table& table, Visitor visit) {
  switch (table.type().key_dtype) {
    case DataType::kInt32:
      return visit.template operator()<int32_t>(table.number_rows_);
    case DataType::kInt64:
      return visit.template operator()<int64_t>(table.number_rows_);
    default:
      return visit.template operator()<std::string>(table.string_rows_);
  }
}

int64_t MutableHashTable::CountEntries() const {
  return std::ssize(number_rows_) + std::ssize(string_rows_);
}

absl::Status MutableHashTable::FindRows(const Tensor& keys, std::span<int64_t> rows,
                                        Workers& workers) const {
  constexpr double kNanosecondsEach = 10;
  VisitRows(*this, [&]<typename Key>(const auto& known) {
    ParallelFor(workers, keys.size(), kNanosecondsEach, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const auto found = known.find(keys.data<Key>()[i]);
        rows[i] = found == known.end() ? kAbsent : found->second;
      }
    });
  });
  return absl::OkStatus();
}

absl::Status MutableHashTable::Reserve(int64_t rows) {
  const int64_t capacity = values_.has_value() ? values_.dim(0) : 0;
  if (rows <= capacity) return absl::OkStatus();
  ASSIGN_OR_RETURN(Tensor larger, Tensor::Allocate(type().value_dtype,
                                                   {std::max(rows, 2 * capacity), value_size()}));
  if (capacity > 0) CopyElements(values_, 0, larger, 0, values_.size());
  values_ = std::move(larger);
  return absl::OkStatus();
}

absl::Status MutableHashTable::ChargeFor(int64_t keys, size_t more_text_bytes) {
  // A hash map is about half full just after it has grown.
  const size_t slot = type().key_dtype == DataType::kString
                          ? sizeof(decltype(string_rows_)::value_type)
                          : sizeof(decltype(number_rows_)::value_type);
  if (charge_.Set(2 * keys * slot + text_bytes_ + more_text_bytes)) return absl::OkStatus();
  return NoMemory(absl::StrCat("a table of ", keys, " keys"));
}

absl::Status MutableHashTable::Add(const TableEntries& entries,
                                   absl::FunctionRef<absl::Status(int64_t, int64_t)> on_known) {
  const Tensor& keys = entries.keys;
  RETURN_IF_ERROR(Reserve(MutableHashTable::CountEntries() + keys.size()));
  RETURN_IF_ERROR(ChargeFor(
      MutableHashTable::CountEntries() + keys.size(),
      TextBytes(keys, 0, keys.size()) + TextBytes(entries.values, 0, entries.values.size())));
  const int64_t width = value_size();
  absl::Status status;
  VisitRows(*this, [&]<typename Key>(auto& known) {
    if (known.empty()) known.reserve(keys.size());
    for (int64_t i = 0; i < keys.size() && status.ok(); ++i) {
      const int64_t row = free_rows_.empty() ? std::ssize(known) : free_rows_.back();
      if (const auto [entry, is_new] = known.try_emplace(keys.data<Key>()[i], row); !is_new) {
        status = on_known(i, entry->second);
        continue;
      }
      if (!free_rows_.empty()) free_rows_.pop_back();
      CopyElements(entries.values, i * width, values_, row * width, width);
      text_bytes_ += TextBytes(keys, i, 1) + TextBytes(values_, row * width, width);
    }
  });
  ChargeFor(MutableHashTable::CountEntries(), 0).IgnoreError();  // This is never more.
  return status;
}

absl::Status MutableHashTable::InsertEntries(const TableEntries& entries) {
  const int64_t width = value_size();
  return Add(entries, [&](int64_t entry, int64_t row) {
    text_bytes_ +=
        TextBytes(entries.values, entry * width, width) - TextBytes(values_, row * width, width);
    CopyElements(entries.values, entry * width, values_, row * width, width);
    return absl::OkStatus();
  });
}

absl::Status MutableHashTable::RemoveKeys(const Tensor& keys) {
  VisitRows(*this, [&]<typename Key>(auto& known) {
    for (int64_t i = 0; i < keys.size(); ++i) {
      const auto found = known.find(keys.data<Key>()[i]);
      if (found == known.end()) continue;
      text_bytes_ -=
          TextBytes(keys, i, 1) + TextBytes(values_, found->second * value_size(), value_size());
      free_rows_.push_back(found->second);
      known.erase(found);
    }
  });
  return ChargeFor(MutableHashTable::CountEntries(), 0);
}

absl::Status MutableHashTable::ImportEntries(const TableEntries& entries) {
  RETURN_IF_ERROR(CheckEntries(entries));
  number_rows_.clear();
  string_rows_.clear();
  free_rows_.clear();
  text_bytes_ = 0;
  return InsertEntries(entries);
}

absl::StatusOr<TableEntries> MutableHashTable::ExportEntries() const {
  const int64_t count = CountEntries(), width = value_size();
  TableEntries entries;
  ASSIGN_OR_RETURN(entries.keys, Tensor::Allocate(type().key_dtype, {count}));
  ASSIGN_OR_RETURN(entries.values, Tensor::Allocate(type().value_dtype,
                                                    type().value_shape.WithInsertedDim(0, count)));
  std::vector<int64_t> gaps = free_rows_;
  std::ranges::sort(gaps);
  VisitRows(*this, [&]<typename Key>(const auto& known) {
    for (const auto& [key, row] : known) {
      const int64_t entry = row - (std::ranges::lower_bound(gaps, row) - gaps.begin());
      entries.keys.data<Key>()[entry] = static_cast<Key>(key);
      CopyElements(values_, row * width, entries.values, entry * width, width);
    }
  });
  return entries;
}

int64_t StaticHashTable::CountEntries() const {
  return is_initialized_ ? MutableHashTable::CountEntries() : 0;
}

absl::Status StaticHashTable::FindRows(const Tensor& keys, std::span<int64_t> rows,
                                       Workers& workers) const {
  if (!is_initialized_) return FailedPrecondition(kNotInitialized);
  return MutableHashTable::FindRows(keys, rows, workers);
}

absl::Status StaticHashTable::InsertEntries(const TableEntries& /*entries*/) {
  return Unimplemented(kImmutable);
}

absl::Status StaticHashTable::RemoveKeys(const Tensor& /*keys*/) {
  return Unimplemented(kImmutable);
}

absl::Status StaticHashTable::ImportEntries(const TableEntries& entries) {
  RETURN_IF_ERROR(CheckEntries(entries));
  if (entries.keys.size() == 0) return InvalidArgument("a HashTable needs at least one key");
  if (is_initialized_) {
    // An initializer may run again. As in TensorFlow, only the size tells it from another.
    if (entries.keys.size() == CountEntries()) return absl::OkStatus();
    return FailedPrecondition("the table is already initialized, with %d keys", CountEntries());
  }
  RETURN_IF_ERROR(Add(entries, [&](int64_t entry, int64_t row) {
    if (SameElement(entries.values, entry, values_, row)) return absl::OkStatus();
    return FailedPrecondition("key %s has both the values %s and %s",
                              FormatElement(entries.keys, entry), FormatElement(values_, row),
                              FormatElement(entries.values, entry));
  }));
  is_initialized_ = true;
  return absl::OkStatus();
}

absl::StatusOr<TableEntries> StaticHashTable::ExportEntries() const {
  if (!is_initialized_) return absl::AbortedError(kNotInitialized);
  return MutableHashTable::ExportEntries();
}

}  // namespace runnel

#ifndef RUNNEL_KERNELS_CPU_LOOKUP_HASH_TABLE_H_
#define RUNNEL_KERNELS_CPU_LOOKUP_HASH_TABLE_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "framework/memory/budget.h"
#include "kernels/cpu/lookup/lookup_table.h"

namespace runnel {

// A table of scalar keys. It exports them in the order of their rows, which never varies by chance.
class MutableHashTable : public LookupTable {
 public:
  explicit MutableHashTable(TableType type) : LookupTable(std::move(type)) {}

 protected:
  int64_t CountEntries() const override;
  absl::Status FindRows(const Tensor& keys, std::span<int64_t> rows,
                        Workers& workers) const override;
  absl::Status InsertEntries(const TableEntries& entries) override;
  absl::Status RemoveKeys(const Tensor& keys) override;
  absl::Status ImportEntries(const TableEntries& entries) override;
  absl::StatusOr<TableEntries> ExportEntries() const override;
  bool HasDefaultForEachKey() const override { return true; }

  // Stores each entry whose key is new, and calls `on_known(entry, row)` for the others.
  absl::Status Add(const TableEntries& entries,
                   absl::FunctionRef<absl::Status(int64_t, int64_t)> on_known);

 private:
  // Calls `visit.template operator()<Key>(rows)` with the map that `table` uses.
  template <typename Table, typename Visitor>
  static void VisitRows(Table& table, Visitor visit);

  absl::Status Reserve(int64_t rows);
  // Counts the index with room for `keys` keys, and `text_bytes_`, against the limit of memory.
  absl::Status ChargeFor(int64_t keys, size_t more_text_bytes);

  absl::flat_hash_map<int64_t, int64_t> number_rows_;
  absl::flat_hash_map<std::string, int64_t> string_rows_;
  std::vector<int64_t> free_rows_;
  size_t text_bytes_ = 0;  // Of the strings among the keys and the values.
  Charge charge_;
};

// A table that is filled once.
class StaticHashTable final : public MutableHashTable {
 public:
  using MutableHashTable::MutableHashTable;

 private:
  int64_t CountEntries() const override;
  absl::Status FindRows(const Tensor& keys, std::span<int64_t> rows,
                        Workers& workers) const override;
  absl::Status InsertEntries(const TableEntries& entries) override;
  absl::Status RemoveKeys(const Tensor& keys) override;
  absl::Status ImportEntries(const TableEntries& entries) override;
  absl::StatusOr<TableEntries> ExportEntries() const override;
  bool HasDefaultForEachKey() const override { return false; }

  bool is_initialized_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LOOKUP_HASH_TABLE_H_

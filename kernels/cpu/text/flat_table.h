#ifndef RUNNEL_KERNELS_CPU_TEXT_FLAT_TABLE_H_
#define RUNNEL_KERNELS_CPU_TEXT_FLAT_TABLE_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// The error for a tokenizer's model that contradicts itself. `what` is the part at fault.
absl::Status DamagedModel(std::string_view what);

// A table in a FlatBuffer, whose bytes the caller keeps alive. Each part is verified as it is read,
// so opening a model costs nothing, however large its vocabulary. Fields are numbered from 0 in the
// order of their schema, and an absent one is empty or has its default.
class FlatTable {
 public:
  // `bytes` must be aligned for uint32_t.
  static absl::StatusOr<FlatTable> Root(std::string_view bytes);

  // T is uint8_t, int32_t, uint32_t or float.
  template <typename T>
  absl::StatusOr<T> Scalar(int field, T fallback = 0) const;
  // T is char, uint32_t or float. A vector of structs has `width` values in each element.
  template <typename T>
  absl::StatusOr<std::span<const T>> Vector(int field, int width = 1) const;
  // A string, or a vector of bytes.
  absl::StatusOr<std::string_view> Bytes(int field) const;
  absl::StatusOr<FlatTable> Table(int field) const;
  // The token with `id`, in a vector of strings.
  absl::StatusOr<std::string_view> TokenAt(int field, int64_t id) const;

 private:
  FlatTable(std::string_view bytes, const uint8_t* table) : bytes_(bytes), table_(table) {}

  // What an offset in `field` points to, or null if the field is absent.
  absl::StatusOr<const uint8_t*> Follow(int field) const;
  absl::StatusOr<FlatTable> TableAt(const uint8_t* table) const;

  std::string_view bytes_;
  const uint8_t* table_;  // Null for a table that is absent.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_FLAT_TABLE_H_

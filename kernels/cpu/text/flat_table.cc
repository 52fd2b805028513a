#include "kernels/cpu/text/flat_table.h"

#include "flatbuffers/string.h"
#include "flatbuffers/table.h"
#include "flatbuffers/verifier.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

const uint8_t* StartOf(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

flatbuffers::Verifier VerifierOf(std::string_view bytes) {
  return flatbuffers::Verifier(StartOf(bytes), bytes.size());
}

const flatbuffers::Table& AsTable(const uint8_t* table) {
  return *reinterpret_cast<const flatbuffers::Table*>(table);
}

flatbuffers::voffset_t SlotOf(int field) { return 4 + 2 * field; }

// Where the offset that is stored at `place` leads.
absl::StatusOr<const uint8_t*> Dereference(std::string_view bytes, const uint8_t* place) {
  const size_t offset = VerifierOf(bytes).VerifyOffset(place - StartOf(bytes));
  if (offset == 0) return DamagedModel("an offset");
  return place + offset;
}

}  // namespace

absl::Status DamagedModel(std::string_view what) {
  return InvalidArgument("the tokenizer's model is damaged (%s is invalid); export it again", what);
}

absl::StatusOr<FlatTable> FlatTable::Root(std::string_view bytes) {
  if (bytes.size() < FLATBUFFERS_MIN_BUFFER_SIZE || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return DamagedModel("its size");
  ASSIGN_OR_RETURN(const uint8_t* root, Dereference(bytes, StartOf(bytes)));
  return FlatTable(bytes, nullptr).TableAt(root);
}

template <typename T>
absl::StatusOr<T> FlatTable::Scalar(int field, T fallback) const {
  if (table_ == nullptr) return fallback;
  if (!AsTable(table_).VerifyField<T>(VerifierOf(bytes_), SlotOf(field), sizeof(T)))
    return DamagedModel("a number");
  return AsTable(table_).GetField<T>(SlotOf(field), fallback);
}

template <typename T>
absl::StatusOr<std::span<const T>> FlatTable::Vector(int field, int width) const {
  ASSIGN_OR_RETURN(const uint8_t* start, Follow(field));
  if (start == nullptr) return std::span<const T>();
  if (!VerifierOf(bytes_).VerifyVectorOrString(start, sizeof(T) * width))
    return DamagedModel("an array");
  const auto& vector = *reinterpret_cast<const flatbuffers::Vector<T>*>(start);
  return std::span<const T>(vector.data(), size_t{vector.size()} * width);
}

template absl::StatusOr<uint8_t> FlatTable::Scalar(int, uint8_t) const;
template absl::StatusOr<int32_t> FlatTable::Scalar(int, int32_t) const;
template absl::StatusOr<uint32_t> FlatTable::Scalar(int, uint32_t) const;
template absl::StatusOr<float> FlatTable::Scalar(int, float) const;
template absl::StatusOr<std::span<const char>> FlatTable::Vector(int, int) const;
template absl::StatusOr<std::span<const uint32_t>> FlatTable::Vector(int, int) const;
template absl::StatusOr<std::span<const float>> FlatTable::Vector(int, int) const;

absl::StatusOr<std::string_view> FlatTable::Bytes(int field) const {
  ASSIGN_OR_RETURN(const std::span<const char> bytes, Vector<char>(field));
  return std::string_view(bytes.data(), bytes.size());
}

absl::StatusOr<FlatTable> FlatTable::Table(int field) const {
  ASSIGN_OR_RETURN(const uint8_t* table, Follow(field));
  return TableAt(table);
}

absl::StatusOr<std::string_view> FlatTable::TokenAt(int field, int64_t id) const {
  ASSIGN_OR_RETURN(const std::span<const uint32_t> offsets, Vector<uint32_t>(field));
  if (id < 0 || id >= std::ssize(offsets))
    return InvalidArgument("id %d is outside the vocabulary of %d tokens", id, offsets.size());
  ASSIGN_OR_RETURN(const uint8_t* start,
                   Dereference(bytes_, reinterpret_cast<const uint8_t*>(&offsets[id])));
  if (!VerifierOf(bytes_).VerifyVectorOrString(start, 1)) return DamagedModel("a token");
  return reinterpret_cast<const flatbuffers::String*>(start)->string_view();
}

absl::StatusOr<const uint8_t*> FlatTable::Follow(int field) const {
  const int position =
      table_ == nullptr ? 0 : AsTable(table_).GetOptionalFieldOffset(SlotOf(field));
  if (position == 0) return nullptr;
  return Dereference(bytes_, table_ + position);
}

absl::StatusOr<FlatTable> FlatTable::TableAt(const uint8_t* table) const {
  if (table != nullptr && !VerifierOf(bytes_).VerifyTableStart(table))
    return DamagedModel("a table");
  return FlatTable(bytes_, table);
}

}  // namespace runnel

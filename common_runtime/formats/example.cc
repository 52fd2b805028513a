#include "common_runtime/formats/example.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

namespace runnel {

namespace {

enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

struct Field {
  bool IsDelimited(uint64_t wanted) const {
    return number == wanted && type == WireType::kDelimited;
  }

  uint64_t number = 0;
  WireType type = WireType::kVarint;
  // These are the bytes after the tag and any length.
  std::string_view bytes;
};

bool TakeVarint(std::string_view& bytes, uint64_t& value) {
  value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const uint8_t byte = bytes.front();
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

bool TakeField(std::string_view& message, Field& field) {
  uint64_t tag = 0, size = 0;
  if (!TakeVarint(message, tag)) return false;
  field.number = tag >> 3;
  field.type = static_cast<WireType>(tag & 7);
  if (field.type == WireType::kDelimited) {
    if (!TakeVarint(message, size)) return false;
  } else if (field.type == WireType::kVarint) {
    std::string_view rest = message;
    if (!TakeVarint(rest, size)) return false;
    size = message.size() - rest.size();
  } else if (field.type == WireType::kFixed32 || field.type == WireType::kFixed64) {
    size = field.type == WireType::kFixed32 ? 4 : 8;
  } else {
    return false;
  }
  if (size > message.size()) return false;
  field.bytes = {message.data(), size};
  message.remove_prefix(size);
  return true;
}

// Calls `visit` on each field, and fails at once if that returns false.
template <typename Visitor>
bool ForEachField(std::string_view message, Visitor visit) {
  for (Field field; !message.empty();) {
    if (!TakeField(message, field) || !visit(field)) return false;
  }
  return true;
}

// The key and the value may come in either order.
bool SplitEntry(const Field& entry, Field& key, Field& value) {
  std::string_view bytes = entry.bytes;
  if (!entry.IsDelimited(1) || !TakeField(bytes, key) || !TakeField(bytes, value)) return false;
  if (key.number == 2) std::swap(key, value);
  return bytes.empty() && key.IsDelimited(1) && value.IsDelimited(2);
}

// Calls `visit` on each number in a field, which may be packed.
template <typename Visitor>
bool ForEachVarint(std::string_view bytes, Visitor visit) {
  for (uint64_t value = 0; !bytes.empty(); visit(static_cast<int64_t>(value))) {
    if (!TakeVarint(bytes, value)) return false;
  }
  return true;
}

}  // namespace

bool ForEachFeature(std::string_view example, FeatureMap last,
                    absl::FunctionRef<void(FeatureMap, std::string_view, std::string_view)> visit) {
  return ForEachField(example, [&](const Field& map) {
    if (!map.IsDelimited(1) && !map.IsDelimited(static_cast<uint64_t>(last))) return true;
    return ForEachField(map.bytes, [&](const Field& entry) {
      Field key, value;
      if (!SplitEntry(entry, key, value)) return false;
      visit(static_cast<FeatureMap>(map.number), key.bytes, value.bytes);
      return true;
    });
  });
}

bool ForEachStep(std::string_view feature_list, absl::FunctionRef<void(std::string_view)> visit) {
  return ForEachField(feature_list, [&](const Field& step) {
    if (step.IsDelimited(1)) visit(step.bytes);
    return step.IsDelimited(1);
  });
}

bool Feature::Parse(std::string_view message) {
  constexpr std::array kKinds = {DataType::kString, DataType::kFloat32, DataType::kInt64};
  *this = {};
  if (message.empty()) return true;
  Field kind;
  if (!TakeField(message, kind) || kind.type != WireType::kDelimited || kind.number < 1 ||
      kind.number > kKinds.size())
    return false;
  dtype_ = kKinds[kind.number - 1];
  list_ = kind.bytes;
  return ForEachField(list_, [&](const Field& field) {
    if (field.number != 1) return false;
    const bool is_delimited = field.type == WireType::kDelimited;
    if (dtype_ == DataType::kInt64) {
      return (is_delimited || field.type == WireType::kVarint) &&
             ForEachVarint(field.bytes, [&](int64_t /*value*/) { ++size_; });
    }
    if (dtype_ == DataType::kFloat32) {
      size_ += std::ssize(field.bytes) / 4;
      return (is_delimited || field.type == WireType::kFixed32) && field.bytes.size() % 4 == 0;
    }
    ++size_;
    return is_delimited;
  });
}

void Feature::CopyTo(Tensor& to, int64_t offset) const {
  ForEachField(list_, [&](const Field& field) {
    if (dtype_ == DataType::kInt64) {
      ForEachVarint(field.bytes, [&](int64_t value) { to.data<int64_t>()[offset++] = value; });
    } else if (dtype_ == DataType::kFloat32) {
      std::memcpy(to.data<float>() + offset, field.bytes.data(), field.bytes.size());
      offset += std::ssize(field.bytes) / 4;
    } else {
      to.data<std::string>()[offset++] = field.bytes;
    }
    return true;
  });
}

}  // namespace runnel
